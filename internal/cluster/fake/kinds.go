package fake

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

var (
	widgetKind = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}
	reviewKind = schema.GroupVersionKind{Group: "authorization.k8s.io", Version: "v1", Kind: "SubjectAccessReview"}
	podKind    = schema.GroupVersionKind{Version: "v1", Kind: "Pod"}

	shortNames   = map[string][]string{"Pod": {"po"}, "Deployment": {"deploy"}}
	subresources = map[string][]string{"Pod": {"exec", "log", "status"}, "Job": {"status"}}
)

// kind is a kind that the API server serves.
type kind struct {
	schema.GroupVersionKind
	resource   schema.GroupVersionResource
	namespaced bool
}

func newKind(gvk schema.GroupVersionKind) kind {
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	return kind{GroupVersionKind: gvk, resource: resource, namespaced: !kube.IsClusterWide(gvk.Kind)}
}

func defaultKinds() []kind {
	kinds := []kind{newKind(widgetKind), newKind(reviewKind)}
	add := func(group string, names ...string) {
		for _, name := range names {
			kinds = append(kinds, newKind(schema.GroupVersionKind{Group: group, Version: "v1", Kind: name}))
		}
	}
	add("", "ConfigMap", "Event", "Namespace", "Node", "PersistentVolumeClaim", "Pod", "Secret", "Service")
	add("", "ServiceAccount")
	add("apiextensions.k8s.io", "CustomResourceDefinition")
	add("apps", "DaemonSet", "Deployment", "StatefulSet")
	add("batch", "Job")
	add("networking.k8s.io", "Ingress", "IngressClass", "NetworkPolicy")
	return kinds
}

// groupList is the answer to /apis.
func groupList(kinds []kind) *metav1.APIGroupList {
	list := &metav1.APIGroupList{}
	for _, k := range kinds {
		listed := slices.ContainsFunc(list.Groups, func(group metav1.APIGroup) bool { return group.Name == k.Group })
		if listed || k.Group == "" {
			continue
		}
		version := metav1.GroupVersionForDiscovery{GroupVersion: k.GroupVersion().String(), Version: k.Version}
		list.Groups = append(list.Groups, metav1.APIGroup{
			Name:             k.Group,
			Versions:         []metav1.GroupVersionForDiscovery{version},
			PreferredVersion: version,
		})
	}
	return list
}

// resourceList is the answer to the path of one group and version.
func resourceList(kinds []kind, version schema.GroupVersion) *metav1.APIResourceList {
	list := &metav1.APIResourceList{GroupVersion: version.String()}
	for _, k := range kinds {
		if k.GroupVersion() != version {
			continue
		}
		verbs := []string{"create", "delete", "get", "list", "update", "watch"}
		if k.GroupVersionKind == reviewKind {
			verbs = []string{"create"}
		}
		list.APIResources = append(list.APIResources, metav1.APIResource{
			Name:         k.resource.Resource,
			SingularName: strings.ToLower(k.Kind),
			Kind:         k.Kind,
			Namespaced:   k.namespaced,
			Verbs:        verbs,
			ShortNames:   shortNames[k.Kind],
		})
		for _, name := range subresources[k.Kind] {
			subresource := metav1.APIResource{Name: k.resource.Resource + "/" + name, Kind: k.Kind}
			list.APIResources = append(list.APIResources, subresource)
		}
	}
	return list
}
