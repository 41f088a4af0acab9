package step

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact/manifest"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/yamlfile"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// A chart or a file of manifests may put objects in other namespaces than the one that it is installed in. This file
// has what Install needs to apply those, and to wait for them.

// workloadNames lists Deployments, StatefulSets and DaemonSets by namespace.
type workloadNames map[string][]string

func (w workloadNames) rolledOut() (checks scenario.Checks) {
	for _, namespace := range slices.Sorted(maps.Keys(w)) {
		checks = append(checks, check.RolledOut{Namespace: namespace, Names: w[namespace]})
	}
	return checks
}

// sortedObjects is the objects of some manifests, by whether they name another namespace than the project's.
type sortedObjects struct{ home, elsewhere []*yaml.Node }

func sortObjects(manifests []byte, home string) (sorted sortedObjects, err error) {
	objects, err := yamlfile.Objects(string(manifests))
	for _, object := range objects {
		if namespace := yamlfile.ValueAt(object, "metadata", "namespace"); namespace == "" || namespace == home {
			sorted.home = append(sorted.home, object)
		} else {
			sorted.elsewhere = append(sorted.elsewhere, object)
		}
	}
	return sorted, err
}

// sortPlainFiles is sortObjects for a script, which has no folder to render a kustomization in. It reports
// whether it has left out a resource that is a folder.
func sortPlainFiles(set manifest.Set, home string) (all sortedObjects, hasFolder bool) {
	for _, resource := range set.Resources {
		if info, err := fs.Stat(set.Files, resource); err == nil && info.IsDir() {
			hasFolder = true
			continue
		}
		data, _ := fs.ReadFile(set.Files, resource)
		sorted, _ := sortObjects(data, home)
		all.elsewhere = append(all.elsewhere, sorted.elsewhere...)
	}
	return all, hasFolder
}

func (s sortedObjects) workloadsElsewhere() workloadNames {
	names := workloadNames{}
	for _, object := range s.elsewhere {
		switch yamlfile.ValueAt(object, "apiVersion") + " " + yamlfile.ValueAt(object, "kind") {
		case "apps/v1 Deployment", "apps/v1 StatefulSet", "apps/v1 DaemonSet":
			namespace := yamlfile.ValueAt(object, "metadata", "namespace")
			names[namespace] = append(names[namespace], yamlfile.ValueAt(object, "metadata", "name"))
		}
	}
	return names
}

// apply makes two calls, because kubectl refuses an object whose namespace differs from that of --namespace.
func (s sortedObjects) apply(ctx context.Context, env *harness.Env, home string, flags []string) error {
	applyAll := func(objects []*yaml.Node, flags ...string) error {
		if len(objects) == 0 {
			return nil
		}
		var text bytes.Buffer
		encoder := yaml.NewEncoder(&text)
		for _, object := range objects {
			if err := encoder.Encode(object); err != nil {
				return err
			}
		}
		_, err := env.Cluster.Kubectl(ctx, &text, append([]string{"apply", "-f", "-"}, flags...)...)
		return err
	}
	// These come first, since they include the Namespaces.
	if err := applyAll(s.home, append([]string{"--namespace", home}, flags...)...); err != nil {
		return err
	}
	return applyAll(s.elsewhere, flags...)
}

const kubectlInFunction = `# kubectl_in NAMESPACE ARGUMENT...: unlike --namespace, it lets objects name another one.
kubectl_in() {
  cp "$KUBECONFIG" kubeconfig-in-namespace
  kubectl --kubeconfig=kubeconfig-in-namespace config set-context --current --namespace="$1" >/dev/null
  kubectl --kubeconfig=kubeconfig-in-namespace "${@:2}"
}`

// awaitInstalled waits for all the workloads in a namespace, for those of a Helm release that is stored there, and for
// the named ones. A project may have none at all.
func awaitInstalled(ctx context.Context, env *harness.Env, home, release string, named workloadNames) error {
	workloads, err := env.Cluster.Kube().Workloads(ctx, metav1.NamespaceAll)
	if err != nil {
		return harness.OwnError{Err: err}
	}
	for _, w := range workloads {
		if w.Namespace == home {
			named[home] = nil // all of them, also those that an operator adds meanwhile
		} else if w.Release == home+"/"+release {
			named[w.Namespace] = append(named[w.Namespace], w.Name)
		}
	}
	if len(named) == 0 {
		return nil
	}
	return Wait(named.rolledOut()...).Do(ctx, env)
}

const allRolledOutFunction = "" +
	`# all_rolled_out NAMESPACE [RELEASE]: waits for the workloads there, and for the Helm release's anywhere.
all_rolled_out() {
  local all namespace workload release helm='.metadata.annotations.meta\.helm\.sh/release'
  all=$(kubectl get deployments,statefulsets,daemonsets -A -o "jsonpath={range .items[*]}\
{.metadata.namespace} {.kind}/{.metadata.name} {$helm-namespace}/{$helm-name}{'\n'}{end}") || exit 1
  while read -r namespace workload release; do
    [[ $namespace == "$1" || $release == "$1/${2-}" ]] || continue
    kubectl rollout status -n "$namespace" "$workload" --timeout="${patience}s" || exit 1
  done <<<"$all"
}`

// scriptAwaitInstalled is awaitInstalled for a script.
func scriptAwaitInstalled(sh *script.Script, env *harness.Env, home, release string, named workloadNames) {
	if sh.Pasted {
		scriptRolloutStatus(sh, home)
	} else if sh.Use(allRolledOutFunction); release == "" {
		sh.Run("all_rolled_out", home)
	} else {
		sh.Run("all_rolled_out", home, release)
	}
	harness.ScriptChecks(sh, env, named.rolledOut()...)
}

func scriptRolloutStatus(sh *script.Script, namespace string) {
	sh.Run("kubectl", "rollout", "status", "deployments,statefulsets,daemonsets", "-n", namespace)
}
