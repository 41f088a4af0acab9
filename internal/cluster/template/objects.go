package template

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

// liveResources are the objects that tell of one running cluster. Its own programs make them again.
var liveResources = []schema.GroupVersionResource{
	{Version: "v1", Resource: "pods"},
	{Version: "v1", Resource: "nodes"},
	{Version: "v1", Resource: "endpoints"},
	{Version: "v1", Resource: "events"},
	{Group: "discovery.k8s.io", Version: "v1", Resource: "endpointslices"},
	{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"},
	{Group: "storage.k8s.io", Version: "v1", Resource: "csinodes"},
	{Group: "certificates.k8s.io", Version: "v1", Resource: "certificatesigningrequests"},
}

// Clear notes the control plane's Node and pods, and then leaves in etcd only what is true of any new cluster. No
// kubelet or controller may be running.
func Clear(ctx context.Context, config *rest.Config, origin Identity) (*Template, error) {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{} // Endpoints are deprecated.
	typed, errTyped := kubernetes.NewForConfig(config)
	client, err := dynamic.NewForConfig(config)
	if err := errors.Join(errTyped, err); err != nil {
		return nil, err
	}
	node, err := typed.CoreV1().Nodes().Get(ctx, origin.Node(), metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	t := &Template{Origin: origin, Node: corev1.Node{ObjectMeta: kept(node.ObjectMeta), Spec: node.Spec}}
	pods, err := typed.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		isStatic := pod.Annotations[corev1.MirrorPodAnnotationKey] != ""
		if pod.Spec.NodeName == node.Name && !isStatic && pod.DeletionTimestamp == nil {
			t.Pods = append(t.Pods, corev1.Pod{ObjectMeta: kept(pod.ObjectMeta), Spec: pod.Spec})
		}
	}

	now := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}
	for _, resource := range liveResources {
		err = errors.Join(err, forEach(ctx, client, resource, func(in dynamic.ResourceInterface, name string) error {
			return in.Delete(ctx, name, now)
		}))
	}
	for _, name := range []string{"deployments", "replicasets", "daemonsets"} {
		resource := appsv1.SchemeGroupVersion.WithResource(name)
		err = errors.Join(err, forEach(ctx, client, resource, func(in dynamic.ResourceInterface, name string) error {
			noStatus := []byte(`{"status": null}`)
			_, err := in.Patch(ctx, name, types.MergePatchType, noStatus, metav1.PatchOptions{}, "status")
			return err
		}))
	}
	return t, errors.Join(err, keepTokens(ctx, typed))
}

// kept returns the metadata that is not the API server's own.
func kept(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		GenerateName: meta.GenerateName, Namespace: meta.Namespace, OwnerReferences: meta.OwnerReferences,
		Labels: meta.Labels, Annotations: meta.Annotations,
	}
}

func forEach(
	ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource,
	do func(in dynamic.ResourceInterface, name string) error,
) error {
	list, err := client.Resource(resource).List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Errorf("listing %s: %w", resource.Resource, err)
	}
	for _, object := range list.Items {
		err := do(client.Resource(resource).Namespace(object.GetNamespace()), object.GetName())
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("clearing %s/%s: %w", resource.Resource, object.GetName(), err)
		}
	}
	return nil
}

// keepTokens lets workers join after the day that kubeadm's token is valid for.
func keepTokens(ctx context.Context, client kubernetes.Interface) error {
	secrets := client.CoreV1().Secrets(metav1.NamespaceSystem)
	list, err := secrets.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, secret := range list.Items {
		if secret.Type == corev1.SecretTypeBootstrapToken {
			delete(secret.Data, "expiration")
			_, errUpdate := secrets.Update(ctx, &secret, metav1.UpdateOptions{})
			err = errors.Join(err, errUpdate)
		}
	}
	return err
}

// Populate gives a copy its pods, so that they need not wait for the controllers, and gives its Node what kubeadm and
// kind gave the origin's. The controller manager must not be running yet.
func (t *Template) Populate(ctx context.Context, client kubernetes.Interface, to Identity) error {
	var copied Template
	data, err := json.Marshal(Template{Node: t.Node, Pods: t.Pods})
	if err := errors.Join(err, json.Unmarshal(t.rename(data, to), &copied)); err != nil {
		return err
	}
	// The API server answers a second before it says that it is ready.
	err = kube.Until(ctx, 50*time.Millisecond, func(ctx context.Context) error {
		_, err := client.CoreV1().Nodes().Get(ctx, to.Node(), metav1.GetOptions{})
		return err
	})
	if err != nil {
		return fmt.Errorf("the kubelet has not registered its node: %w", err)
	}
	for _, pod := range copied.Pods {
		if pod.Labels["k8s-app"] == "kube-dns" {
			hastenDNS(&pod.Spec.Containers[0], to)
		}
		if _, err := client.CoreV1().Pods(pod.Namespace).Create(ctx, &pod, metav1.CreateOptions{}); err != nil {
			return fmt.Errorf("creating a pod %s: %w", pod.GenerateName, err)
		}
	}

	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := client.CoreV1().Nodes().Get(ctx, to.Node(), metav1.GetOptions{})
		if err == nil {
			mark(node, copied.Node)
			_, err = client.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{})
		}
		return err
	})
}

// hastenDNS has CoreDNS call the API server by its own address. Otherwise its first call comes before kube-proxy's
// rules, and it backs off.
func hastenDNS(container *corev1.Container, to Identity) {
	container.Env = append(container.Env,
		corev1.EnvVar{Name: "KUBERNETES_SERVICE_HOST", Value: to.Address.String()},
		corev1.EnvVar{Name: "KUBERNETES_SERVICE_PORT", Value: "6443"})
	if container.ReadinessProbe != nil {
		container.ReadinessProbe.PeriodSeconds = 1
	}
}

func mark(node *corev1.Node, like corev1.Node) {
	maps.Copy(node.Labels, like.Labels)
	for key, value := range like.Annotations {
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, value)
	}
	node.Spec.PodCIDR, node.Spec.PodCIDRs = like.Spec.PodCIDR, like.Spec.PodCIDRs
	for _, taint := range like.Spec.Taints {
		if !slices.ContainsFunc(node.Spec.Taints, func(has corev1.Taint) bool { return has.MatchTaint(&taint) }) {
			node.Spec.Taints = append(node.Spec.Taints, taint)
		}
	}
}
