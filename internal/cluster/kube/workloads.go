package kube

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubectl/pkg/polymorphichelpers"
)

// Workload is a Deployment, StatefulSet or DaemonSet.
type Workload struct {
	Kind, Name string
	Namespace  string
	Release    string // the Helm release that it belongs to, as NAMESPACE/NAME
	UID        types.UID
	Generation int64
	Pending    string // what `kubectl rollout status` would still wait for
}

// Workloads lists the workloads of a namespace, or of the whole cluster if the namespace is empty.
func (c *Client) Workloads(ctx context.Context, namespace string) ([]Workload, error) {
	// The typed client speaks protobuf, which costs both ends a fraction of what JSON does.
	apps, all := c.AppsV1(), metav1.ListOptions{}
	deployments, err := apps.Deployments(namespace).List(ctx, all)
	if err != nil {
		return nil, err
	}
	statefulSets, err := apps.StatefulSets(namespace).List(ctx, all)
	if err != nil {
		return nil, err
	}
	daemonSets, err := apps.DaemonSets(namespace).List(ctx, all)
	if err != nil {
		return nil, err
	}

	// kubectl reads only a little of each spec. It gives no status for the strategy OnDelete, though the pods are
	// counted in the same way.
	var workloads []Workload
	for _, d := range deployments.Items {
		short := &appsv1.Deployment{ObjectMeta: named(d.ObjectMeta), Status: d.Status}
		short.Spec.Replicas = d.Spec.Replicas
		workloads = append(workloads, describeWorkload("Deployment", d.ObjectMeta, short))
	}
	for _, s := range statefulSets.Items {
		short := &appsv1.StatefulSet{ObjectMeta: named(s.ObjectMeta), Status: s.Status}
		short.Spec.Replicas, short.Spec.UpdateStrategy = s.Spec.Replicas, s.Spec.UpdateStrategy
		if s.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
			short.Spec.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
			short.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(0))}
		}
		workloads = append(workloads, describeWorkload("StatefulSet", s.ObjectMeta, short))
	}
	for _, d := range daemonSets.Items {
		short := &appsv1.DaemonSet{ObjectMeta: named(d.ObjectMeta), Status: d.Status}
		short.Spec.UpdateStrategy.Type = appsv1.RollingUpdateDaemonSetStrategyType
		workload := describeWorkload("DaemonSet", d.ObjectMeta, short)
		if workload.Pending == "" && d.Status.DesiredNumberScheduled == 0 {
			workload.Pending = "no pod is scheduled"
		}
		workloads = append(workloads, workload)
	}
	return workloads, nil
}

func named(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: meta.Name, Generation: meta.Generation}
}

func describeWorkload(kind string, meta metav1.ObjectMeta, object runtime.Object) Workload {
	helm := meta.Annotations
	return Workload{
		Kind:       kind,
		Name:       meta.Name,
		Namespace:  meta.Namespace,
		Release:    path.Join(helm["meta.helm.sh/release-namespace"], helm["meta.helm.sh/release-name"]),
		UID:        meta.UID,
		Generation: meta.Generation,
		Pending:    rolloutStatus(kind, object),
	}
}

// RollingSince reports whether a workload that is new or changed since an earlier list has yet to roll out.
func (c *Client) RollingSince(ctx context.Context, before []Workload) (bool, error) {
	now, err := c.Workloads(ctx, metav1.NamespaceAll)
	return slices.ContainsFunc(now, func(w Workload) bool {
		unchanged := func(old Workload) bool { return old.UID == w.UID && old.Generation == w.Generation }
		return w.Pending != "" && !slices.ContainsFunc(before, unchanged)
	}), err
}

// PendingRollouts describes the unfinished rollouts of the named workloads of a namespace, or of all its workloads.
func (c *Client) PendingRollouts(ctx context.Context, namespace string, names ...string) ([]string, error) {
	workloads, err := c.Workloads(ctx, namespace)
	if err != nil {
		return nil, err
	}
	var pending []string
	for _, w := range workloads {
		if w.Pending != "" && (len(names) == 0 || slices.Contains(names, w.Name)) {
			pending = append(pending, fmt.Sprintf("%s %s: %s", w.Kind, w.Name, w.Pending))
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(workloads, func(w Workload) bool { return w.Name == name }) {
			pending = append(pending, fmt.Sprintf("no workload %s in %s", name, namespace))
		}
	}
	return pending, nil
}

// rolloutStatus is empty once every pod is of the current generation and available.
func rolloutStatus(kind string, workload runtime.Object) string {
	viewer, errKind := polymorphichelpers.StatusViewerFor(schema.GroupKind{Group: appsv1.GroupName, Kind: kind})
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(workload)
	if err := errors.Join(errKind, err); err != nil {
		return err.Error()
	}
	status, done, err := viewer.Status(&unstructured.Unstructured{Object: fields}, 0)
	switch {
	case err != nil:
		return err.Error()
	case !done:
		return strings.TrimSpace(status)
	default:
		return ""
	}
}
