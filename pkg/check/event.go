package check

import (
	"cmp"
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

var eventVariable = condition.Variable{Name: "event"}

// Event holds if there has been a matching Kubernetes event since the latest trigger or fix.
// An empty Kind, Name or Reason matches any.
type Event struct {
	Namespace string `key:"namespace" doc:"The namespace to look in. The default is default."`
	Kind      string `key:"kind" doc:"The kind of the object that the event is about."`
	Name      string `key:"name" doc:"The name of the object that the event is about."`
	Reason    string `key:"reason" doc:"Such as FailedMount."`
	// Where is a CEL expression over the variable event, which is the Event object.
	Where string `lang:"cel"`
}

func (c Event) query() kube.Query { return kube.Query{Kind: "Event", Namespace: c.Namespace} }

func (c Event) what() string {
	text := strings.TrimSpace(c.Reason + " event")
	if about := strings.TrimSpace(c.Kind + " " + c.Name); about != "" {
		text += " about " + about
	}
	return text + " in " + cmp.Or(c.Namespace, "default") + eventVariable.Where(c.Where).String()
}

func (c Event) String() string { return "there is a new " + c.what() }

// Declare is for the harness.
func (c Event) Declare(d *harness.Declaration) {
	d.Where(eventVariable.Where(c.Where))
	d.LooksAt(harness.Target{
		Kind: "Event", Namespace: c.Namespace, Reason: c.Reason, Variable: eventVariable.Name, Where: c.Where,
	})
	if c.Kind != "" || c.Name != "" {
		d.LooksAt(harness.Target{
			Kind: c.Kind, Namespace: c.Namespace, Name: c.Name, Reason: c.Reason,
			Involved: true, Required: c.Name != "",
		})
	}
	d.WholeSeconds()
	d.Remembers()
}

// Observe lists the events.
func (c Event) Observe(ctx context.Context, e scenario.Env) result.Observation {
	env := harness.From(e)
	c, err := c.resolved(ctx, env)
	if err != nil {
		return result.Failed(err)
	}
	events, err := env.Cluster.Kube().Find(ctx, c.query())
	if err != nil {
		return result.Failed(err)
	}
	for _, event := range events {
		if seen := c.evaluate(ctx, env, event); seen.Truth != result.False {
			return seen
		}
	}
	return result.Saw(false, "no new %s", c.what())
}

// resolved writes the kind as events do, since a case may give its plural, its short name or its group.
func (c Event) resolved(ctx context.Context, env *harness.Env) (Event, error) {
	if c.Kind == "" {
		return c, nil
	}
	kind, err := env.Cluster.Kube().KindOf(ctx, c.Kind)
	c.Kind = kind.Kind
	return c, err
}

func (c Event) evaluate(ctx context.Context, env *harness.Env, object unstructured.Unstructured) result.Observation {
	var event corev1.Event
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &event); err != nil {
		return result.Failed(err)
	}
	about := event.InvolvedObject
	is := func(wanted, actual string) bool { return wanted == "" || strings.EqualFold(wanted, actual) }
	old := kube.LastSeen(event).Before(env.Since(ctx).Truncate(time.Second))
	if old || !is(c.Kind, about.Kind) || !is(c.Name, about.Name) || !is(c.Reason, event.Reason) {
		return result.Saw(false, "no new %s", c.what())
	}
	holds, why, err := eventVariable.Where(c.Where).Holds(object.Object)
	if err != nil {
		return result.Failed(err)
	}
	message := harness.Quote(event.Message)
	seen := result.Saw(holds, "%s/%s: %s: %s%s", about.Kind, about.Name, event.Reason, message, why)
	if holds {
		seen.Raw = kube.Show(object, env.Secrets)
		seen.Output = excerpt(object, seen.Raw)
	}
	return seen
}

// Script is for the harness.
func (c Event) Script(s *script.Script, _ *harness.Env) {
	var fields []string
	selectBy := func(field, value string) {
		if value != "" {
			fields = append(fields, field+"="+value)
		}
	}
	selectBy("involvedObject.kind", c.Kind)
	selectBy("involvedObject.name", c.Name)
	selectBy("reason", c.Reason)
	scriptCondition(s, eventVariable.Where(c.Where), c.query(), "--field-selector="+strings.Join(fields, ","))
}
