package addon

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

const (
	// Label marks the pods of add-ons.
	Label = "kuberepro/addon"

	defaultStorageClass = "standard"
)

// users holds for each usual add-on a search for an object that needs it.
var users = map[string]func(context.Context, *kube.Client) (string, error){
	NetworkPolicy: anyPolicy, LoadBalancer: anyLoadBalancer, Storage: anyClaim,
}

// Idle reports whether the cluster is seen to have no object that needs an add-on. It knows that only of those that
// kind's own nodes may lack.
func Idle(ctx context.Context, client *kube.Client, name string) bool {
	if name != NetworkPolicy && name != LoadBalancer {
		return false
	}
	user, err := users[name](ctx, client)
	return err == nil && user == ""
}

// Lacks returns an error if an object waits for an add-on that is not among those provided, or if an add-on is down on
// a node that has not been stopped.
func Lacks(ctx context.Context, client *kube.Client, provided, stoppedNodes []string) error {
	for _, name := range Usual {
		if slices.Contains(provided, name) {
			continue
		}
		if user, err := users[name](ctx, client); err != nil {
			return err
		} else if user != "" {
			const message = "%s needs an add-on that nothing in the case called for; list %s under addons"
			return fmt.Errorf(message, user, name)
		}
	}
	if slices.Contains(provided, Ingress) {
		if err := checkIngressClasses(ctx, client); err != nil {
			return err
		}
	}
	return checkPods(ctx, client, stoppedNodes)
}

func anyPolicy(ctx context.Context, client *kube.Client) (string, error) {
	list, err := client.NetworkingV1().NetworkPolicies(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil || len(list.Items) == 0 {
		return "", err
	}
	return describe("NetworkPolicy", &list.Items[0]), nil
}

func anyLoadBalancer(ctx context.Context, client *kube.Client) (string, error) {
	return findLoadBalancer(ctx, client, func(corev1.Service) bool { return true })
}

// WithoutAddress names a Service that the add-on has yet to give an address, if there is one.
func WithoutAddress(ctx context.Context, client *kube.Client) (string, error) {
	return findLoadBalancer(ctx, client, func(s corev1.Service) bool { return len(s.Status.LoadBalancer.Ingress) == 0 })
}

func findLoadBalancer(ctx context.Context, client *kube.Client, wanted func(corev1.Service) bool) (string, error) {
	list, err := client.CoreV1().Services(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	for _, s := range list.Items {
		if s.Spec.Type == corev1.ServiceTypeLoadBalancer && s.Spec.LoadBalancerClass == nil && wanted(s) {
			return describe("Service", &s), nil
		}
	}
	return "", nil
}

func anyClaim(ctx context.Context, client *kube.Client) (string, error) {
	list, err := client.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	for _, claim := range list.Items {
		class := claim.Spec.StorageClassName
		if claim.Spec.VolumeName == "" && class != nil && *class == defaultStorageClass {
			return describe("PersistentVolumeClaim", &claim), nil
		}
	}
	return "", nil
}

// checkIngressClasses finds an Ingress that is written for another controller than the cluster has.
func checkIngressClasses(ctx context.Context, client *kube.Client) error {
	classes, errClasses := client.NetworkingV1().IngressClasses().List(ctx, metav1.ListOptions{})
	ingresses, err := client.NetworkingV1().Ingresses(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err := cmp.Or(errClasses, err); err != nil {
		return err
	}
	for _, ingress := range ingresses.Items {
		class := ingress.Annotations["kubernetes.io/ingress.class"]
		if ingress.Spec.IngressClassName != nil {
			class = *ingress.Spec.IngressClassName
		}
		exists := slices.ContainsFunc(classes.Items, func(c networkingv1.IngressClass) bool { return c.Name == class })
		if class != "" && !exists {
			return fmt.Errorf("%s has the class %s, and the add-on ingress serves only the class traefik",
				describe("Ingress", &ingress), class)
		}
	}
	return nil
}

func checkPods(ctx context.Context, client *kube.Client, stoppedNodes []string) error {
	pods, err := client.Pods(ctx, kube.Query{Namespace: metav1.NamespaceSystem, Selector: Label})
	for _, pod := range pods {
		if !kube.IsReady(pod) && !slices.Contains(stoppedNodes, pod.Spec.NodeName) {
			return fmt.Errorf("the add-on's %s is not ready", describe("pod", &pod))
		}
	}
	return err
}

func describe(kind string, object metav1.Object) string {
	return kind + " " + object.GetNamespace() + "/" + object.GetName()
}
