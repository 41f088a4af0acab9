package check

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

var objectVariable = condition.Variable{Name: "object"}

// Object holds if at least one selected object meets Where.
type Object struct {
	Kind      string `key:"kind!" doc:"Such as Pod, or Application.argoproj.io."`
	Namespace string `key:"namespace" default:"default" doc:"The namespace to look in."`
	Name      string `key:"name" doc:"The object's name."`
	Selector  string `key:"selector" doc:"A label selector, such as app=web."`
	// Where is a CEL expression over the variable object. If it is empty, any selected object will do.
	Where string `lang:"cel"`
}

func (c Object) query() kube.Query {
	return kube.Query{Kind: c.Kind, Namespace: c.Namespace, Name: c.Name, Selector: c.Selector}
}

func (c Object) String() string {
	article := "a "
	if strings.IndexAny(c.Kind, "AEIOaeio") == 0 {
		article = "an "
	}
	return "there is " + article + c.query().String() + objectVariable.Where(c.Where).String()
}

// Declare is for the harness.
func (c Object) Declare(d *harness.Declaration) {
	target := declareQuery(d, c.query())
	target.Variable, target.Where, target.Inspected = objectVariable.Name, c.Where, c.Where != ""
	d.LooksAt(target)
	d.Where(objectVariable.Where(c.Where))
}

// Observe looks for the object.
func (c Object) Observe(ctx context.Context, e scenario.Env) result.Observation {
	env := harness.From(e)
	query := c.query()
	objects, err := env.Cluster.Kube().Find(ctx, query)
	if err != nil {
		return result.Failed(err)
	}
	if len(objects) == 0 {
		return result.Saw(false, "%s", none(env, query))
	}
	var last result.Observation
	for _, object := range objects {
		last = c.evaluate(ctx, env, object)
		if last.Truth != result.False {
			return last
		}
	}
	last.Raw = kube.Show(objects[len(objects)-1], env.Secrets)
	return last
}

func (c Object) evaluate(_ context.Context, env *harness.Env, object unstructured.Unstructured) result.Observation {
	where := objectVariable.Where(c.Where)
	holds, why, err := where.Holds(object.Object)
	name := object.GetKind() + " " + object.GetName()
	switch {
	case err != nil:
		return result.Failed(err)
	case holds:
		seen := result.Saw(true, "%s%s%s", name, where, summarize(object)).With(kube.Show(object, env.Secrets))
		seen.Output = excerpt(object, seen.Raw, where.Reads()...)
		return seen
	default:
		return result.Saw(false, "%s is not one%s%s%s", name, where, why, summarize(object))
	}
}

// Script is for the harness.
func (c Object) Script(s *script.Script, _ *harness.Env) {
	scriptCondition(s, objectVariable.Where(c.Where), c.query())
}
