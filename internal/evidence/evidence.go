// Package evidence writes a cell's bundle: what was done, what was seen, and the state of each cluster at its end.
package evidence

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/kube"
	"github.com/kuberepro/kuberepro/internal/model"
)

// TimelineFile has one Entry per line.
const TimelineFile = "timeline.jsonl"

const (
	dumpTimeout       = 30 * time.Second
	logLines    int64 = 500
	logBytes    int64 = 1 << 20
)

// Bundle is a cell's folder.
type Bundle struct {
	dir      string
	timeline *os.File
}

// Entry is a line of the timeline: something begun, or a round of observations.
type Entry struct {
	At    time.Time    `json:"at"`
	Doing string       `json:"doing,omitempty"`
	Round *model.Round `json:"round,omitempty"`
}

// Open starts a bundle.
func Open(dir string) (*Bundle, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	timeline, err := os.Create(filepath.Join(dir, TimelineFile))
	return &Bundle{dir, timeline}, err
}

// Close ends the timeline.
func (b *Bundle) Close() error { return b.timeline.Close() }

// Add appends to the timeline.
func (b *Bundle) Add(entry Entry) error {
	entry.At = time.Now().UTC()
	encoder := json.NewEncoder(b.timeline)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(entry); err != nil {
		return fmt.Errorf("writing the evidence: %w", err)
	}
	return nil
}

// Dump saves a cluster's pods, events and logs in a folder of the bundle, even once ctx has ended.
// What a broken cluster will not give is replaced by the reason; the error is only for the disk.
func (b *Bundle) Dump(ctx context.Context, folder string, c *cluster.Cluster) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dumpTimeout)
	defer cancel()
	var errs []error
	save := func(name, text string, failure error) {
		if failure != nil {
			text += fmt.Sprintf("\nnot collected: %v", failure)
		}
		file := filepath.Join(b.dir, folder, name)
		errs = append(errs, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text+"\n"), 0o644))
	}

	text, err := c.OnNode(ctx, c.ControlPlane(), nil, "journalctl", "--no-pager", fmt.Sprint("--lines=", logLines))
	save("node.log", text, err)
	if c.Kube == nil {
		return errors.Join(errs...)
	}
	text, err = c.Kubectl(ctx, nil, "get", "pods,events", "--all-namespaces", "--output=wide")
	save("pods-and-events.txt", text, err)

	pods, _ := c.Kube.Pods(ctx, metav1.NamespaceAll, "tier!=control-plane") // a failure shows in the file above
	for _, pod := range pods {
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if kube.HasRun(container) {
				options := &corev1.PodLogOptions{Container: container.Name, Timestamps: true, TailLines: new(logLines), LimitBytes: new(logBytes)}
				log, err := c.Kube.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
				save(filepath.Join("logs", pod.Namespace, pod.Name+"_"+container.Name+".log"), string(log), err)
			}
		}
	}
	return errors.Join(errs...)
}
