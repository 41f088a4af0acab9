package check_test

import (
	"context"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

// fixManifests is what a fix would apply, and so is not on the cluster.
const fixManifests = `
apiVersion: v1
kind: Pod
metadata: {name: helper, labels: {app: helper}}
spec:
  containers: [{name: tool, envFrom: [{secretRef: {name: logins}}]}]
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: mirror}
---
apiVersion: example.com/v1
kind: Fidget
metadata: {name: one, namespace: later}
`

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// watchTargets starts a case that has the checks.
func (f fixture) watchTargets(checks ...scenario.Check) {
	f.Expect(f.env.WatchTargets(f.t.Context(), harness.Case{Case: scenario.Case{
		Files:   fstest.MapFS{"fix.yaml": {Data: []byte(fixManifests)}},
		Setup:   scenario.Steps{step.Wait(checks...)},
		Symptom: checks,
		Fixes: []scenario.Fix{{Steps: scenario.Steps{
			step.Apply("fix.yaml"), step.Kubectl("run", "client"),
			step.HelmCommand{Args: []string{"install", "till", "."}},
		}}},
	}})).To(Succeed())
}

// populate makes the cluster of these tests. The pods of redis were refused, and the pod migrate has come and gone.
func (f fixture) populate() {
	for _, name := range []string{"default", "shop", "mirror", "empty"} {
		f.Put(&corev1.Namespace{ObjectMeta: named("", name)})
	}
	api, redis := fake.Deployment("shop", "api", true), fake.Deployment("shop", "redis", false)
	api.Spec.Template.Labels = map[string]string{"app.kubernetes.io/name": "api"}
	redis.Spec.Template.Labels = map[string]string{"app": "redis"}
	crashing, migrate := fake.Pod("default", "crasher", nil), fake.Pod("default", "migrate", nil)
	crashing.Status.ContainerStatuses[0].State = corev1.ContainerState{
		Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"},
	}
	refusal, backOff := event("b", "FailedCreate"), event("c", "BackOff")
	refusal.Namespace, refusal.InvolvedObject = "shop", corev1.ObjectReference{Kind: "ReplicaSet", Name: "redis-6f7d"}
	backOff.Namespace, backOff.InvolvedObject = "shop", corev1.ObjectReference{Kind: "Pod", Name: "api-5d9c-x7k2p"}
	f.Put(api, redis, crashing, migrate, event("a", "FailedMount"), refusal, backOff,
		fake.Pod("default", "web", appWeb), fake.Pod("shop", "api-5d9c-x7k2p", api.Spec.Template.Labels),
		fake.Pod("shop", "db-0", nil),
		&corev1.Service{ObjectMeta: named("default", "site")}, &corev1.Secret{ObjectMeta: named("shop", "login")})
	f.Delete(migrate)
	synctest.Wait()
}

// decide makes one round, and returns the mistakes that would keep it from counting.
func (f fixture) decide(checks ...scenario.Check) error {
	f.Expect(f.env.Mistakes(f.t.Context(), checks, false)).To(Succeed())
	f.env.Observe(f.t.Context(), checks...)
	return f.env.Mistakes(f.t.Context(), checks, true)
}

func never(c scenario.Check) check.Window {
	return check.Window{Check: c, Within: 10 * time.Second, Never: true}
}

func execIn(namespace, pod, selector string) check.Exec {
	return check.Exec{Namespace: namespace, Pod: pod, Selector: selector, Command: []string{"true"}}
}

func rolledOut(namespace string, names ...string) check.RolledOut {
	return check.RolledOut{Namespace: namespace, Names: names}
}

var isFalse = check.Object{Kind: "Widget"}

func TestAMisspeltTargetIsAMistakeEvenIfTheRoundDidNotReachIt(t *testing.T) {
	for want, c := range map[string]scenario.Check{
		`no Pod wbe in default; nearest: web`:                check.Absent{Kind: "Pod", Name: "wbe"},
		`no pods Web in default; nearest: web`:               check.Object{Kind: "pods", Name: "Web"},
		`no Pod migrat in default; nearest: migrate`:         check.Log{Pod: "migrat", Matches: "x"},
		`no Pod crahser in default; nearest: crasher`:        check.Exactly{Kind: "Pod", Names: []string{"crahser"}},
		`no Pod app=wbe in default; nearest: web, with app=`: never(execIn("", "", "app=wbe")),
		`no Pod apq=web in default; nearest: web, with app=`: check.HTTP{Selector: "apq=web", Port: 80},
		`nearest: redis, with app=redis`:                     execIn("shop", "", "app=rdeis"),
		`with app.kubernetes.io/name=api`:                    execIn("shop", "", "app=api"),
		`nearest: crasher, with no label app`:                check.Absent{Kind: "Pod", Selector: "app=crasher"},
		`no Service stie in default; nearest: site`:          check.HTTP{Service: "stie", Port: 80},
		`no namespace "defualt"; nearest: default`:           check.Event{Namespace: "defualt"},
		`no namespace "shpo"; nearest: shop`:                 check.RolledOut{Namespace: "shpo"},
		`container "mian"; nearest: main`:                    check.Log{Pod: "web", Container: "mian", Matches: "x"},
		`no kind "Pdo"; nearest: Pod`:                        check.Event{Kind: "Pdo"},
		`no kind "Widget.exmaple.com"; nearest: Widget.exam`: check.Absent{Kind: "Widget.exmaple.com"},
		`the reason "FailedMont"; nearest: FailedMount`:      check.Event{Reason: "FailedMont"},
		`"CrashLoopBackOff", which is a container's state`:   check.Event{Reason: "CrashLoopBackOff"},
		`no object wbe in default; nearest: web`:             check.Event{Name: "wbe"},
		`DaemonSet rdeis in shop; nearest: redis`:            rolledOut("shop", "rdeis"),
		`the Deployment api; select its pods by their label`: check.Absent{Kind: "Pod", Namespace: "shop", Name: "api"},
		`DaemonSet web in default, but there is the Pod web`: rolledOut("", "web"),
		`login in default, but there has in the namespace s`: check.Absent{Kind: "Secret", Name: "login"},
		`app=redis in default, but there has in the namespa`: check.Absent{Kind: "Pod", Selector: "app=redis"},
		`web in empty, but there has in the namespace defau`: execIn("empty", "web", ""),
	} {
		withCluster(t, func(f fixture) {
			f.watchTargets(c)
			f.populate()
			f.Expect(f.decide(isFalse, c)).To(MatchError(ContainSubstring(want)), c.String())
		})
	}
}

func TestATargetWithNothingNearIsAMistakeOnlyIfADecisionRestsOnIt(t *testing.T) {
	crashed := check.Object{Kind: "Pod", Name: "hook", Where: "has(object.status)"}
	for _, c := range []struct {
		check scenario.Check
		want  string
	}{
		{check.Log{Pod: "hook", Matches: "x"}, "no Pod hook in default; nearest: "},
		{check.Log{Namespace: "empty", Matches: "x"}, "no Pod in empty; there have been none at all"},
		{check.Log{Pod: "web", Container: "proxy", Matches: "x"}, `container "proxy"; nearest: main`},
		{execIn("", "", "job-name=hook"), "no Pod job-name=hook in default; nearest: app=web"},
		// Only a container in the case's files has that name.
		{execIn("", "tool", ""), "no Pod tool in default"},
		{execIn("", "", "release=till"), "no Pod release=till in default"}, // One of the pods may be the release's.
		{check.HTTP{Service: "front", Port: 80}, "no Service front in default; nearest: site"},
		{check.Event{Kind: "Pod", Name: "hook"}, "no Pod hook in default"},
		{check.Event{Namespace: "shop", Kind: "deploy", Reason: "FailedCreate"}, "its ReplicaSet redis-6f7d"},
		{check.Event{Namespace: "shop", Name: "api", Reason: "BackOff"}, "its Pod api-5d9c-x7k2p"},
		{never(crashed), "no Pod hook in default"},
		{check.RolledOut{Namespace: "empty"}, "DaemonSet in empty"},
		{check.Absent{Kind: "Pod", Namespace: "production"}, `no namespace "production"`},
		{check.Absent{Kind: "Certificate"}, `no kind "Certificate"`},
	} {
		withCluster(t, func(f fixture) {
			f.watchTargets(c.check)
			f.populate()
			f.Expect(f.decide(c.check)).To(MatchError(ContainSubstring(c.want)), c.check.String())
			f.Expect(f.decide(isFalse, c.check)).To(Succeed(), c.check.String())
		})
	}
}

func TestWhatIsRightlyMissingIsNoMistake(t *testing.T) {
	original := check.Object{Kind: "Pod", Name: "web"}
	for why, checks := range map[string]scenario.Checks{
		"it exists":              {original, check.Event{Kind: "pods", Name: "web", Reason: "failedmount"}},
		"it has gone":            {check.Log{Pod: "migrate", Container: fake.Container, Matches: "x"}},
		"nothing is near":        {check.Absent{Kind: "Secret", Namespace: "shop", Name: "redis"}},
		"nothing made it":        {check.Object{Kind: "Job", Name: "hook", Where: "has(object.status)"}},
		"it must never exist":    {never(check.Object{Kind: "Job", Name: "hook"})},
		"its pods were refused":  {execIn("shop", "", "app=redis")},
		"the next replica":       {check.Absent{Kind: "Pod", Namespace: "shop", Name: "db-1"}},
		"a fix applies it":       {check.Log{Selector: "app=helper", Container: "tool", Matches: "x"}},
		"a fix runs it":          {execIn("", "client", "")},
		"its release failed":     {execIn("empty", "", "app.kubernetes.io/instance=till")},
		"a pod refers to it":     {check.Absent{Kind: "Secret", Namespace: "shop", Name: "logins"}},
		"a fix copies it":        {check.Absent{Kind: "Secret", Namespace: "mirror", Name: "login"}},
		"the case knows of both": {original, check.Absent{Kind: "Pod", Namespace: "empty", Name: "web"}},
		"its namespace is later": {check.Absent{Kind: "Pod", Namespace: "later"}},
		"its kind is later":      {isFalse, check.Object{Kind: "Fidget"}},
		"no such event yet":      {check.Event{Kind: "Pod", Reason: "Killing"}},
		"another's pod has it":   {check.Event{Namespace: "shop", Name: "redis", Reason: "BackOff"}},
		"it is for other cells": {
			check.Only{In: scenario.Range{Version: ">=2"}, Checks: scenario.Checks{execIn("", "wbe", "")}},
		},
	} {
		withCluster(t, func(f fixture) {
			f.watchTargets(checks...)
			f.populate()
			f.Expect(f.decide(checks...)).To(Succeed(), why)
		})
	}
}

func TestASureSlipEndsAWatchEarlyAndEachIsNamed(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.env.Set("pod", "wbe")
		slips := scenario.Checks{execIn("", "${pod}", ""), check.Event{Kind: "Pdo"}}
		coming := scenario.Checks{execIn("", "hook", "")}
		f.watchTargets(slips...)
		f.populate()
		for range 30 {
			f.Expect(f.env.Mistakes(f.t.Context(), coming, false)).To(Succeed())
			time.Sleep(time.Second)
		}
		f.Expect(f.env.Mistakes(f.t.Context(), slips, false)).To(Succeed())
		time.Sleep(10 * time.Second)
		f.Expect(f.env.Mistakes(f.t.Context(), slips, false)).To(MatchError(And(
			ContainSubstring(`nearest: web, in the check "true, run in pod wbe, succeeds"`), ContainSubstring("Pdo"))))
	})
}

func TestAKindThatIsServedLaterIsRememberedToo(t *testing.T) {
	withCluster(t, func(f fixture) {
		absent := check.Absent{Kind: "Gadget", Name: "one"}
		f.watchTargets(absent)
		gadget := fake.Widget("default", "one", "")
		gadget.SetKind("Gadget")
		f.Put(gadget)
		time.Sleep(5 * time.Second)
		f.Delete(gadget)
		f.Expect(f.sees(absent, yes, "").Seen).To(Equal("no Gadget one"))
		f.sees(check.Absent{Kind: "Gadget", Name: "two"}, yes, "no Gadget two, and none has been seen before")
	})
}

func TestATargetThatCannotBeListedIsNotTakenForRight(t *testing.T) {
	withCluster(t, func(f fixture) {
		checks := scenario.Checks{check.Absent{Kind: "Pod", Name: "hook"}}
		f.env.Observe(f.t.Context(), checks...)
		f.FailAPI(errAway)
		f.Expect(f.env.Mistakes(f.t.Context(), checks, true)).To(MatchError(ContainSubstring(errAway.Error())))
	})
}

func TestANeverCountsFromWhenThereIsSomethingToLookAt(t *testing.T) {
	pending := fake.PodWithoutImage("default", "web", "nginx")
	for _, c := range []struct {
		check  scenario.Check
		before *corev1.Pod
		why    string
	}{
		{check.Object{Kind: "Pod", Name: "web", Where: `object.status.phase == "Failed"`}, nil, "no Pod web"},
		{check.Event{Kind: "Pod", Name: "web", Reason: "Killing"}, nil, "no Pod web"},
		{check.Log{Pod: "web", Matches: "ERROR"}, pending, "has not run"},
		{check.Exec{Pod: "web", Command: []string{"true"}, Prints: "ERROR"}, pending, "is ready"},
	} {
		withCluster(t, func(f fixture) {
			f.watchTargets(c.check)
			if c.before != nil {
				f.Put(c.before)
			}
			ever, never := f.windows(c.check)
			time.Sleep(time.Minute)
			f.sees(never, unknown, c.why)
			f.sees(ever, no, "not once")
			f.Put(fake.Pod("default", "web", nil))
			time.Sleep(9 * time.Second)
			f.sees(never, unknown, "not yet")
			f.sees(ever, unknown, "not yet")
			time.Sleep(2 * time.Second)
			f.sees(never, yes, "not once")
		})
	}
}

func TestANeverHoldsOfAPodThatHasGone(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.watchTargets(execIn("", "migrate", ""))
		f.populate()
		_, never := f.windows(execIn("", "migrate", ""))
		time.Sleep(11 * time.Second)
		f.sees(never, yes, "not once")
	})
}

func TestAnObjectThatCannotBeEvaluatedKeepsAWindowOpen(t *testing.T) {
	withCluster(t, func(f fixture) {
		odd := fake.Widget("shop", "a", "odd")
		f.Put(odd, fake.Widget("shop", "b", "1"))
		_, never := f.windows(widget("int(object.status.phase) > 1"))
		time.Sleep(time.Minute)
		f.sees(never, unknown, "evaluating")
		f.Delete(odd)
		time.Sleep(11 * time.Second)
		f.sees(never, yes, "not once")
	})
}

func TestAWindowDoesNotEndDuringASlowSample(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.Put(fake.Pod("default", "web", nil))
		start := time.Now()
		f.ExecFunc = func(context.Context, fake.Call) (string, bool, error) {
			if time.Since(start) < time.Second {
				return "", false, nil
			}
			time.Sleep(time.Until(start.Add(15 * time.Second)))
			return "", true, nil
		}
		_, never := f.windows(execIn("", "web", ""))
		time.Sleep(12 * time.Second)
		f.sees(never, unknown, "not yet")
		time.Sleep(4 * time.Second)
		f.sees(never, no, "web answers")
	})
}

func TestAProgramThatTheImageLacksIsUnknown(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.Put(fake.Pod("default", "web", nil))
		for output, truth := range map[string]result.Truth{
			"sh: curl: not found":                   unknown,
			"/bin/sh: 1: curl: not found":           unknown,
			"bash: line 1: curl: command not found": unknown,
			"wget: page: not found":                 no,
		} {
			f.ExecFunc = func(context.Context, fake.Call) (string, bool, error) { return output, false, nil }
			f.sees(execIn("", "web", ""), truth, output)
		}
	})
}

func TestAPortThatResemblesADeclaredOneIsUnknown(t *testing.T) {
	withCluster(t, func(f fixture) {
		pod := fake.Pod("default", "web", nil)
		pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 8080}}
		f.Put(pod)
		f.sees(check.HTTP{Pod: "web", Port: 80}, unknown, "nearest: 8080")
		f.sees(check.HTTP{Pod: "web", Port: 8008}, unknown, "nearest: 8080")
		f.sees(check.HTTP{Pod: "web", Port: 8080}, no, "nothing listens")
		f.sees(check.HTTP{Pod: "web", Port: 8081}, no, "nothing listens")
	})
}
