// Package kube is the client of a cluster's API server. It reads objects, rollouts and logs, runs commands in
// containers, and forwards ports.
package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/e2e-framework/klient"
	"sigs.k8s.io/e2e-framework/klient/k8s/resources"
)

// Client is a typed client that can also read objects of any kind.
type Client struct {
	kubernetes.Interface
	config    *rest.Config
	dynamic   dynamic.Interface
	resources resources.Resources
	discovery discovery.CachedDiscoveryInterface
	mapper    *restmapper.DeferredDiscoveryRESTMapper
}

// New connects to a cluster.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	typed, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	untyped, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	generic, err := resources.New(config)
	if err != nil {
		return nil, err
	}
	cached := memory.NewMemCacheClient(typed.Discovery())
	return &Client{
		Interface: typed,
		config:    config,
		dynamic:   untyped,
		resources: *generic,
		discovery: cached,
		mapper:    restmapper.NewDeferredDiscoveryRESTMapper(cached),
	}, nil
}

// Klient returns e2e-framework's client of the same cluster.
func (c *Client) Klient() klient.Client { return concurrentKlient{c.resources} }

// concurrentKlient is a klient.Client that is safe for concurrent checks. klient's own implementation keeps the
// namespace in one object that all callers share.
type concurrentKlient struct{ resources resources.Resources }

func (k concurrentKlient) RESTConfig() *rest.Config { return k.resources.GetConfig() }

func (k concurrentKlient) Resources(namespace ...string) *resources.Resources {
	return k.resources.WithNamespace(cmp.Or(namespace...))
}

// AllNamespaces is the namespace of a query that Find and Watch answer from all of them.
const AllNamespaces = "*"

// Query selects objects of one kind: by name, by labels, or all of them.
type Query struct {
	Kind      string // such as Pod, or Application.argoproj.io
	Namespace string // ignored for a kind that has none
	Name      string
	Selector  string
}

func (q Query) String() string {
	text := strings.Join(strings.Fields(q.Kind+" "+q.Name+" "+q.Selector), " ")
	if q.Namespace != "" && !IsClusterWide(q.Kind) {
		text += " in " + q.Namespace
	}
	return text
}

// IsClusterWide reports whether a kind is one of Kubernetes' common ones that have no namespace. It is for where there
// is no cluster to ask.
func IsClusterWide(kind string) bool {
	return slices.Contains([]string{
		"APIService", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "IngressClass",
		"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass", "StorageClass",
		"SubjectAccessReview", "ValidatingWebhookConfiguration",
	}, kind)
}

// Find returns the objects that a query selects. A kind that the cluster does not know is an error,
// not an empty list, so that a misspelt kind is never taken for an absence.
func (c *Client) Find(ctx context.Context, q Query) ([]unstructured.Unstructured, error) {
	resource, err := c.resource(ctx, q)
	if err != nil {
		return nil, err
	}
	list, err := resource.List(ctx, q.options())
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (q Query) options() metav1.ListOptions {
	options := metav1.ListOptions{LabelSelector: q.Selector}
	if q.Name != "" {
		options.FieldSelector = "metadata.name=" + q.Name
	}
	return options
}

// validate keeps a query that still has a variable, and so can find nothing, from showing that nothing exists.
func (q Query) validate() error {
	if strings.Contains(q.String(), "${") {
		return errors.New("a variable is not set in " + q.String())
	}
	return nil
}

func (c *Client) resource(ctx context.Context, q Query) (dynamic.ResourceInterface, error) {
	if err := q.validate(); err != nil {
		return nil, err
	}
	kind, err := c.KindOf(ctx, q.Kind)
	if err != nil {
		return nil, err
	}
	if !kind.Namespaced || q.Namespace == AllNamespaces {
		return c.dynamic.Resource(kind.resource), nil
	}
	return c.dynamic.Resource(kind.resource).Namespace(cmp.Or(q.Namespace, metav1.NamespaceDefault)), nil
}

// Kind is a kind that the cluster serves. It prints as Pod or Deployment.apps.
type Kind struct {
	schema.GroupKind
	Namespaced bool
	resource   schema.GroupVersionResource
}

// KindOf finds a kind by any name that Resolve takes.
func (c *Client) KindOf(ctx context.Context, name string) (Kind, error) {
	mapping, err := c.Resolve(ctx, name)
	if err != nil {
		return Kind{}, fmt.Errorf("kind %s: %w", name, err)
	}
	namespaced := mapping.Scope.Name() == meta.RESTScopeNameNamespace
	return Kind{mapping.GroupVersionKind.GroupKind(), namespaced, mapping.Resource}, nil
}

// KindNames lists the kinds that the cluster was last seen to serve, with their groups or without.
func (c *Client) KindNames(withGroups bool) (names []string) {
	lists, _ := c.discovery.ServerPreferredResources() // It still has the groups that did answer.
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		if !withGroups {
			version.Group = ""
		}
		for _, resource := range list.APIResources {
			names = append(names, version.WithKind(resource.Kind).GroupKind().String())
		}
	}
	return names
}
