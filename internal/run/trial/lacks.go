package trial

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/addon"
)

// What the cluster or an image lacks can look like the bug, or hide it. This file keeps that from being a verdict.

// checkPlatform records what the current cluster runs on, and stops a cell whose case requires something else.
func (t *Trial) checkPlatform() error {
	platform, err := t.current.cluster.Kube().Platform(t.current.ctx)
	if err != nil {
		return err
	}
	platform.Cgroups = t.job.Engine.Cgroups
	if t.job.Supplies.BuiltNode {
		platform.NetworkPlugin = "ptp"
	}
	t.result.Platform = &platform
	if reason := t.item.Definition.Unmet(t.item.Cell, platform, true); reason != "" {
		return artifact.UnavailableError{Reason: reason}
	}
	return nil
}

// noteAddons records the add-ons that the cluster has a use for. A chart often names one that its values leave off.
func (b *testbed) noteAddons() {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	for _, name := range b.trial.job.Supplies.Addons {
		if _, used := b.trial.usedAddons.Load(name); !used && !addon.Idle(ctx, b.cluster.Kube(), name) {
			b.trial.usedAddons.Store(name, true)
		}
	}
}

// addonsOfScript returns the add-ons that the case asks for, or was seen to use.
func (t *Trial) addonsOfScript() []string {
	return slices.DeleteFunc(slices.Clone(t.job.Supplies.Addons), func(name string) bool {
		_, used := t.usedAddons.Load(name)
		return !used && !slices.Contains(t.item.Definition.Addons, name)
	})
}

// lacks returns an error if the case has used an add-on or a program that it does not have.
func (b *testbed) lacks() error {
	ctx, cancel := context.WithTimeout(b.ctx, requestTimeout)
	defer cancel()
	supplies := b.trial.job.Supplies
	provided := addon.Provided(supplies.Addons, supplies.BuiltNode)
	if err := addon.Lacks(ctx, b.cluster.Kube(), provided, b.env.StoppedNodes()); err != nil {
		return err
	}
	if err := b.lacksProgram(ctx); err != nil {
		return err
	}
	if !b.cluster.Mirror().Lacking() {
		return nil
	}
	nodes, err := b.cluster.Kube().CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, node := range nodes.Items {
		// These are the containers' termination logs and their output. A file may go while it is read.
		const search = `grep -rhsa -m 1 -F "$1" /var/lib/kubelet/pods/*/containers /var/log/pods || true`
		command := []string{"sh", "-c", search, "sh", image.LackLine}
		found, err := b.cluster.OnNode(cluster.OnlyLooking(ctx), node.Name, nil, command...)
		if err != nil {
			return err
		}
		if m := lackInLog.FindStringSubmatch(found); m != nil {
			return fmt.Errorf("pod %s ran %s, which the real image has and kuberepro's build of it lacks; "+
				"use source registry, or give the image with --image", m[2], m[1])
		}
	}
	return nil
}

var lackInLog = regexp.MustCompile(image.LackLine + ` (\S+) \(pod ([\w.-]*)\)`)

var noSuchProgram = regexp.MustCompile(`exec: "[^"]*": (stat .*no such file|executable file not found)`)

// lacksProgram finds a container that cannot start because its image, which we made from a Go package, has neither a
// shell nor the program where the project's own image has it.
func (b *testbed) lacksProgram(ctx context.Context) error {
	var names []string
	for _, release := range b.trial.job.Supplies.Releases {
		for _, own := range cmp.Or(release.Source, &artifact.Source{}).Images {
			if own.Go != "" {
				names = append(names, own.Name)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	pods, err := b.cluster.Kube().CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, pod := range pods.Items {
		for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			ended := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
			if ended != nil && noSuchProgram.MatchString(ended.Message) && image.Matches(names, c.Image) {
				return fmt.Errorf("pod %s cannot start in the image that kuberepro made of a Go package (%s); "+
					"give the image a path or a base in the workspace",
					pod.Name, noSuchProgram.FindString(ended.Message))
			}
		}
	}
	return nil
}
