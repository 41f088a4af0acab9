package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/judge"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// startingPod names a pod that the latest set-up or fix has made and that is still on its way, if there is one. Once
// the timeout has passed, a pod that is overdue counts too if the host is too busy to tell it from one that is stuck.
func (b *testbed) startingPod(timedOut bool) string {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	pods, _ := b.cluster.Kube().StartingPods(ctx, b.changedAt) // checkHealth sees to a cluster that does not answer
	// With no fix there is no control, which would show that the symptom goes by itself.
	patient := len(b.trial.item.Definition.Fixes) == 0 && !timedOut
	for _, pod := range pods {
		if !pod.Overdue || pod.Young && patient {
			return "pod " + pod.Name
		}
	}
	if len(pods) > 0 && timedOut && b.load() >= overloaded {
		return "pod " + pods[0].Name + ", on an overloaded host,"
	}
	return ""
}

// startingAddon says so if a NetworkPolicy is not yet in effect, or a LoadBalancer has no address yet.
func (b *testbed) startingAddon() string {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	supplies, client := b.trial.job.Supplies, b.cluster.Kube()
	provided := addon.Provided(supplies.Addons, supplies.BuiltNode)
	if slices.Contains(provided, addon.NetworkPolicy) && addon.PoliciesLag(ctx, client, b.env.StoppedNodes()) {
		return "the enforcement of a NetworkPolicy"
	}
	if slices.Contains(provided, addon.LoadBalancer) {
		// checkHealth sees to a cluster that does not answer.
		if service, _ := addon.WithoutAddress(ctx, client); service != "" {
			return "the load balancer of " + service
		}
	}
	return ""
}

// These are load averages for each processor.
const (
	overloaded = 3  // pods take several times as long to start
	starved    = 10 // a program that has started takes many times as long to do its work
)

// needsLonger reports whether a fix that is about to be called ineffective may only have lacked a processor.
func (b *testbed) needsLonger(w watch, decision judge.Decision, round judge.Round) bool {
	return w.fix != nil && !b.isControl && decision.Finding == judge.SymptomHolds &&
		!round.Final && round.Start < w.timing.Timeout && b.load() >= starved
}

// load returns the load average for each processor, or 0. It asks a node, as the engine may run in a virtual machine.
func (b *testbed) load() float64 {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	node, err := b.cluster.Kube().FirstNode(ctx)
	if err != nil {
		return 0
	}
	output, _ := b.cluster.OnNode(ctx, node, nil, "sh", "-c", "nproc && cat /proc/loadavg")
	var processors, load float64
	if _, err := fmt.Sscan(output, &processors, &load); err != nil {
		return 0
	}
	return load / processors
}

// shownWarnings is how many events a message quotes. The bundle has them all.
const shownWarnings = 5

// warnings returns lines for the end of a message, with the Warning events that may explain why something never came
// up. It returns "" if there are none.
func (b *testbed) warnings() string {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	events, _ := b.cluster.Kube().Warnings(ctx, b.changedAt) // the message is complete without them
	var lines, messages []string
	for _, event := range events {
		if slices.Contains(messages, event.Message) || len(lines) == shownWarnings {
			continue
		}
		about := event.InvolvedObject
		subject := kube.Query{Kind: about.Kind, Namespace: about.Namespace, Name: about.Name}
		message := harness.Quote(b.trial.secrets.String(event.Message))
		lines = append(lines, fmt.Sprintf("\n  %s: %s: %s", subject, event.Reason, message))
		messages = append(messages, event.Message)
	}
	if len(lines) == 0 {
		return ""
	}
	return result.WarningsHeading + strings.Join(lines, "")
}
