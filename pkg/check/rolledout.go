package check

import (
	"cmp"
	"context"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// RolledOut holds if workloads have finished rolling out at their current generation, as `kubectl rollout status`
// would say. Without Names, it covers all the workloads of the namespace, and there must be one.
type RolledOut struct {
	Namespace string   `key:"namespace" default:"default" doc:"The namespace to look in."`
	Names     []string `key:"names!" doc:"The names of Deployments, StatefulSets and DaemonSets."`
}

func (c RolledOut) namespace() string { return cmp.Or(c.Namespace, "default") }

func (c RolledOut) String() string {
	if len(c.Names) == 0 {
		return "everything in " + c.namespace() + " has rolled out"
	}
	if last := len(c.Names) - 1; last > 0 {
		return strings.Join(c.Names[:last], ", ") + " and " + c.Names[last] + " have rolled out"
	}
	return c.Names[0] + " has rolled out"
}

// Declare is for the harness.
func (c RolledOut) Declare(d *harness.Declaration) {
	if len(c.Names) == 0 {
		d.LooksAt(harness.Target{Kind: harness.AnyWorkload, Namespace: c.Namespace, Inspected: true, Required: true})
	}
	for _, name := range c.Names {
		d.LooksAt(harness.Target{Kind: harness.AnyWorkload, Namespace: c.Namespace, Name: name, Inspected: true})
	}
}

// Observe reads the status of the workloads.
func (c RolledOut) Observe(ctx context.Context, e scenario.Env) result.Observation {
	client := harness.From(e).Cluster.Kube()
	if len(c.Names) == 0 {
		if workloads, err := client.Workloads(ctx, c.namespace()); err != nil {
			return result.Failed(err)
		} else if len(workloads) == 0 {
			return result.Saw(false, "no %s in %s", harness.AnyWorkload, c.namespace())
		}
	}
	pending, err := client.PendingRollouts(ctx, c.namespace(), c.Names...)
	if err != nil {
		return result.Failed(err)
	}
	if len(pending) > 0 {
		return result.Saw(false, "%s", harness.Quote(strings.Join(pending, "; ")))
	}
	return result.Saw(true, "%s", c.String())
}

const rolledOutFunction = `# rolled_out NAMESPACE [NAME]...: waits for the named workloads, or for all.
rolled_out() {
  local all workload
  all=$(kubectl get deployments,statefulsets,daemonsets -n "$1" -o name) || exit 1
  [[ $all ]] || { echo "no workload in $1" >&2; exit 1; }
  for workload in "${@:2}"; do
    grep -q "/$workload$" <<<"$all" || { echo "no workload $workload in $1" >&2; exit 1; }
  done
  for workload in $all; do
    [[ $# == 1 || " ${*:2} " == *" ${workload#*/} "* ]] || continue
    kubectl rollout status -n "$1" "$workload" --timeout="${patience}s" || exit 1
  done
}`

// Script is for the harness.
func (c RolledOut) Script(s *script.Script, _ *harness.Env) {
	s.Use(rolledOutFunction)
	s.Run(append([]string{"rolled_out", c.namespace()}, c.Names...)...)
}
