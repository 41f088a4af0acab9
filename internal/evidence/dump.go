package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/cluster/podlog"
)

const (
	dumpTimeout = 2 * time.Minute
	// dumpGrace is how long a dump may go on once the cell has been interrupted, or its cluster lost.
	dumpGrace = 20 * time.Second
)

// Subject is a cluster to be dumped.
type Subject struct {
	cluster.Interface
	Ready  time.Time        // when it became ready; older objects are Kubernetes' own, and are left out
	Failed bool             // the cluster itself is in doubt, so its nodes' logs are wanted too
	Logs   *podlog.Follower // nil if the containers' logs have not been followed
}

// Dump saves a cluster's state in a folder of the bundle, even once ctx has ended.
// Whatever cannot be collected is replaced by a note with the error.
func (b *Bundle) Dump(interrupt context.Context, folder string, c Subject) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(interrupt), dumpTimeout)
	defer cancel()
	defer context.AfterFunc(interrupt, func() { time.AfterFunc(dumpGrace, cancel) })()

	// Node logs come through the container engine, so they are collected even if the API server hangs.
	var parts sync.WaitGroup
	defer parts.Wait()
	if c.Failed {
		parts.Go(func() { b.nodeLogs(ctx, folder, c) })
	}
	if c.Kube() == nil {
		return
	}

	// The objects come first, since their Secrets tell the redactor what to remove from the rest.
	objects, err := c.Kube().Everything(ctx)
	var shown []string
	for _, object := range objects {
		text := kube.Show(object, b.secrets) // for every object, so that the redactor learns every Secret
		if !object.GetCreationTimestamp().Time.Before(c.Ready.Truncate(time.Second)) {
			shown = append(shown, text)
		}
	}
	b.Write(path.Join(folder, "objects.yaml"), strings.Join(shown, "---\n")+failureNote(err))

	parts.Go(func() {
		text, err := c.Kubectl(ctx, nil, "get", "pods", "--all-namespaces", "--output=wide")
		b.Write(path.Join(folder, "pods.txt"), text+failureNote(err))
	})
	parts.Go(func() {
		text, err := events(ctx, c.Kube())
		b.Log(path.Join(folder, "events.txt"), strings.NewReader(text+failureNote(err)))
	})
	parts.Go(func() {
		text, err := helm.History(ctx, c.Kube())
		b.Write(path.Join(folder, "helm-history.txt"), text+failureNote(err))
	})
	b.podLogs(ctx, folder, c)
}

func events(ctx context.Context, client *kube.Client) (string, error) {
	list, err := client.CoreV1().Events(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	last := kube.LastSeen
	slices.SortStableFunc(list.Items, func(a, b corev1.Event) int { return last(a).Compare(last(b)) })
	var text strings.Builder
	for _, e := range list.Items {
		fmt.Fprintf(&text, "%s %s %s %s/%s %s (x%d): %s\n", last(e).UTC().Format(time.RFC3339), e.Type, e.Namespace,
			e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, max(1, e.Count), e.Message)
	}
	return text.String(), nil
}

func (b *Bundle) nodeLogs(ctx context.Context, folder string, c cluster.Interface) {
	logs, err := c.NodeLogs(ctx)
	if len(logs) == 0 {
		err = cmp.Or(err, errors.New("the engine has no container of this cluster"))
		b.Write(path.Join(folder, "nodes", "none.txt"), failureNote(err))
	}
	for _, log := range logs {
		b.Log(path.Join(folder, "nodes", log.Node, log.Name), strings.NewReader(log.Text+failureNote(log.Err)))
	}
}
