package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	kindversion "sigs.k8s.io/kind/pkg/cmd/kind/version"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/cluster/template"
)

// templateFormat changes whenever a template that is already in a cache would no longer do.
const templateFormat = "2"

// ensureTemplate returns the template that the cluster starts from, or nil if no tuning gives it one. If the cache has
// none, it is taken from a cluster that kubeadm initializes.
func (c *Cluster) ensureTemplate(ctx context.Context) (*template.Template, error) {
	i := slices.IndexFunc(c.spec.Tunings, func(t Tuning) bool { return t.Cache != "" })
	if i < 0 {
		return nil, nil
	}
	store, errStore := cache.At(c.spec.Tunings[i].Cache)
	key, err := c.templateKey(time.Now())
	if err := errors.Join(errStore, err); err != nil {
		return nil, err
	}
	dir, err := store.Ensure(ctx, key, func(dir, _ string) error { return c.makeTemplate(ctx, dir) })
	if err != nil {
		return nil, err
	}
	return template.Load(dir)
}

func (c *Cluster) templateKey(now time.Time) (cache.Key, error) {
	config, own, err := c.configure()
	if err != nil {
		return cache.Key{}, err
	}
	delete(own, layerList) // which differs from cell to cell, and is no part of a template
	settings, errSettings := json.Marshal(config)
	files, errFiles := json.Marshal(own)
	e := c.spec.Engine
	return cache.Key{Kind: "template", Label: "a control plane from " + c.spec.NodeImage, Inputs: []string{
		templateFormat, clusters.TemplateScript, kindversion.Version(), c.spec.NodeImage,
		string(settings), string(files), fmt.Sprint(e.Name, e.Cgroups, e.Rootless),
		now.UTC().Truncate(template.Lifetime).String(),
	}}, errors.Join(errSettings, errFiles)
}

// makeTemplate gives its cluster this one's name. After a failure its nodes are then the ones whose logs are collected,
// and that are deleted.
func (c *Cluster) makeTemplate(life context.Context, dir string) error {
	spec := c.spec
	spec.Addons = nil
	origin := New(spec)
	defer origin.stopServing()
	life, stopMonitoring := context.WithCancel(life)
	defer stopMonitoring()
	if err := origin.bootFrom(life, nil); err != nil {
		return err
	}
	origin.outage.Lock() // for good: saving stops the API server
	ctx, cancel := context.WithTimeout(life, createTimeout)
	defer cancel()
	for _, step := range []string{"stop-kubelet", "stop-clients"} {
		for _, node := range origin.nodes {
			if err := origin.templateStep(ctx, node, nil, nil, step); err != nil {
				return err
			}
		}
	}
	t, err := template.Clear(ctx, origin.config, origin.identity())
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := origin.templateStep(ctx, origin.ControlPlane(), nil, &archive, "save"); err != nil {
		return err
	}
	stopMonitoring()
	return errors.Join(t.ReadFiles(&archive), t.Save(dir), origin.remove())
}

func (c *Cluster) identity() template.Identity {
	return template.Identity{Cluster: c.spec.Name, Address: c.addresses[slices.Index(c.nodes, c.ControlPlane())]}
}

// templateStep runs a step of clusters/tuned/template.sh.
func (c *Cluster) templateStep(ctx context.Context, node string, in io.Reader, out io.Writer, step ...string) error {
	enter := []string{c.spec.Engine.Program, "exec", "--interactive", "--detach-keys=", node}
	call := slices.Concat(enter, []string{"bash", "-c", clusters.TemplateScript, "template.sh"}, step)
	if _, err := (proc.Cmd{Args: call, Stdin: in, Stdout: out}).Run(ctx); err != nil {
		return fmt.Errorf("%s on the node %s: %s", step[0], node, proc.Tail(proc.Stderr(err), 12))
	}
	return nil
}

// startFrom starts etcd and the API server, once the nodes have booted and been admitted.
func (c *Cluster) startFrom(ctx context.Context, t *template.Template) error {
	select {
	case <-c.booted:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	archive, err := t.Archive(c.identity())
	if err != nil {
		return err
	}
	err = c.templateStep(ctx, c.ControlPlane(), bytes.NewReader(archive), nil, "start", c.hostsLine(t))
	if err != nil {
		return err
	}
	// kind's ExportKubeConfig would call the engine eight times.
	published, err := c.spec.Engine.Run(ctx, "port", c.ControlPlane(), "6443/tcp")
	if err != nil {
		return err
	}
	kubeconfig, err := t.Kubeconfig(c.GetKubectlContext(), "https://"+published)
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(kubeconfig, c.GetKubeconfig())
}

// hostsLine has the origin's name, which objects in etcd have as the API server's, stand for the control plane.
func (c *Cluster) hostsLine(t *template.Template) string {
	return c.identity().Address.String() + " " + t.Origin.Node()
}

// completeFrom starts all else that kubeadm and kind would have.
func (c *Cluster) completeFrom(ctx context.Context, t *template.Template) error {
	if err := t.Populate(ctx, c.kube, c.identity()); err != nil {
		return err
	}
	steps, ctx := errgroup.WithContext(ctx)
	for _, node := range c.nodes {
		step := []string{"join", c.hostsLine(t)}
		if node == c.ControlPlane() {
			step = []string{"start-controllers"}
		}
		steps.Go(func() error { return c.templateStep(ctx, node, nil, nil, step...) })
	}
	steps.Go(func() error { return kube.Until(ctx, 100*time.Millisecond, c.checkAddress) })
	return steps.Wait()
}

// checkAddress passes once pods can call the API server. It publishes its address when it is ready.
func (c *Cluster) checkAddress(ctx context.Context) error {
	endpoints := c.kube.DiscoveryV1().EndpointSlices(metav1.NamespaceDefault)
	slice, err := endpoints.Get(ctx, "kubernetes", metav1.GetOptions{})
	if err != nil {
		return err
	}
	var have []string
	for _, endpoint := range slice.Endpoints {
		have = append(have, endpoint.Addresses...)
	}
	if own := c.identity().Address.String(); !slices.Equal(have, []string{own}) {
		return fmt.Errorf("the Service kubernetes has the endpoints %s, and the API server is at %s", have, own)
	}
	return nil
}
