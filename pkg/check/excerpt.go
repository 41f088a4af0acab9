package check

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
)

// excerpt returns the command that prints an object, and of its output the fields that matter.
func excerpt(env *harness.Env, object unstructured.Unstructured, fields ...[]string) string {
	get := []string{"kubectl", "get", strings.ToLower(object.GetKind()), object.GetName()}
	get = append(append(get, selectionFlags(object.GetNamespace(), "")...), "-o", "yaml")
	var short unstructured.Unstructured
	for _, field := range append(fields, []string{"apiVersion"}, []string{"kind"}, []string{"metadata", "name"}) {
		if value, found, _ := unstructured.NestedFieldNoCopy(object.Object, field...); found && len(field) > 0 {
			if short.Object == nil {
				short.Object = map[string]any{}
			}
			_ = unstructured.SetNestedField(short.Object, value, field...) // The object has maps on that way.
		}
	}
	return "$ " + script.Join(get...) + "  # in part\n" + kube.Show(short, env.Secrets)
}
