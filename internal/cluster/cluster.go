// Package cluster creates and deletes sealed kind clusters, as an e2e-framework provider. A sealed cluster cannot send
// a packet off the host, and pulls every image from a mirror that this process serves.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/klient/wait"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kind "sigs.k8s.io/kind/pkg/cluster"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/internal/cluster/template"
)

const (
	createTimeout = 6 * time.Minute
	deleteTimeout = 2 * time.Minute
)

// Spec describes a cluster whose node image is already in the engine.
type Spec struct {
	Name      string
	Dir       string // private to this cluster
	Engine    engine.Engine
	NodeImage string   // as LoadNodeImage names it
	Official  bool     // the image is kind's own, with its own network plugin and cgroup settings
	Profile   string   // kind's configuration; one node if empty
	Patches   []string // for kubeadm, before those of the profile
	Tunings   []Tuning
	Addons    []addon.Program
	Mirror    *mirror.Mirror
	// OnLost, if set, gets a LostError as soon as the mirror or the API server goes away, or a private engine's disk is
	// full. The cluster is monitored for as long as the context of Create lasts.
	OnLost func(error)
}

// Cluster is one kind cluster. Call Create, and call Destroy whatever Create returns.
type Cluster struct {
	spec    Spec
	source  Source // nil if the spec was given whole
	request Request

	created bool
	config  *rest.Config
	kube    *kube.Client
	servers []io.Closer

	nodes     []string
	addresses []netip.Addr  // of the nodes; set before booted is closed
	booted    chan struct{} // closed once every node can be entered

	laterMirror atomic.Pointer[mirror.Mirror] // replaces the spec's once the cluster is reused
	mirrorAlive context.Context               // ends when a node loses the mirror
	stopMirror  context.CancelCauseFunc

	sharing  sync.Mutex
	unshared files           // that the next call of kubectl or Helm needs
	copied   map[string]bool // the host's programs that the control plane has

	outage sync.RWMutex // held for writing while a step has the API server down
}

// New returns the provider of one cluster.
func New(spec Spec) *Cluster { return &Cluster{spec: spec} }

// boot returns once the cluster can run a pod that resolves names.
func (c *Cluster) boot(life context.Context) error {
	from, err := c.ensureTemplate(life)
	if err != nil {
		return err
	}
	return c.bootFrom(life, from)
}

// bootFrom starts the control plane from a template, or with nil has kubeadm initialize it.
func (c *Cluster) bootFrom(life context.Context, from *template.Template) error {
	tooSlow := fmt.Errorf("the cluster was not ready after %s", createTimeout)
	showProxies := hideProxies()
	defer showProxies()
	ctx, cancel := context.WithTimeoutCause(life, createTimeout, tooSlow)
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// A node that has died cannot be admitted, and its death is then the cause to report.
	config, err := c.stage(ctx, func(err error) { fail(cmp.Or(c.checkNodes(ctx, false), err)) })
	if err != nil {
		return err
	}
	go c.monitor(life, c.checkHost)

	created := make(chan error, 1)
	go func() { created <- c.createNodes(ctx, config, from) }()
	if err := c.waitForKind(ctx, created); err != nil {
		return err
	}
	showProxies()
	if err := c.connect(ctx); err != nil {
		return err
	}
	if from != nil {
		if err := c.completeFrom(ctx, from); err != nil {
			return err
		}
	}
	go c.monitor(life, c.checkAPIServer)
	for _, program := range c.spec.Addons {
		if _, err := c.Kubectl(ctx, strings.NewReader(program.Manifests()), "create", "-f", "-"); err != nil {
			return fmt.Errorf("starting %s: %w", program.Name, err)
		}
	}
	return c.waitUntilUsable(ctx)
}

// createNodes returns once the cluster has a kubeconfig.
func (c *Cluster) createNodes(ctx context.Context, config *v1alpha4.Cluster, from *template.Template) error {
	provider, err := kindProvider(c.spec.Engine)
	if err != nil {
		return err
	}
	restartsContainerd := len(config.ContainerdConfigPatches)+len(config.ContainerdConfigPatchesJSON6902) > 0
	create := sync.OnceValue(func() error {
		return provider.Create(c.spec.Name,
			kind.CreateWithV1Alpha4Config(config),
			kind.CreateWithNodeImage(c.spec.NodeImage),
			kind.CreateWithKubeconfigPath(c.GetKubeconfig()),
			kind.CreateWithStopBeforeSettingUpKubernetes(from != nil),
			kind.CreateWithRetain(true))
	})
	if from == nil {
		return create()
	}
	// kind goes on to write kubeadm's configuration, which only workers need.
	starting, ctx := errgroup.WithContext(ctx)
	starting.Go(create)
	starting.Go(func() error {
		if restartsContainerd {
			if err := create(); err != nil {
				return err
			}
		}
		return c.startFrom(ctx, from)
	})
	return starting.Wait()
}

// waitForKind waits for kind, which takes no context. The only way to stop it is to kill its nodes.
func (c *Cluster) waitForKind(ctx context.Context, created <-chan error) error {
	select {
	case err := <-created:
		if err != nil {
			err = errors.Join(c.CheckHealth(ctx), withOutput(err))
		}
		return err
	case <-ctx.Done():
	}
	// A node may have been starting during a kill, so it is repeated. The cause to report is the context's either way.
	_ = wait.For(func(ctx context.Context) (bool, error) {
		killNodes(ctx, c.spec.Engine, c.spec.Name)
		return len(created) > 0, nil
	}, wait.WithImmediate(), wait.WithInterval(time.Second), wait.WithTimeout(deleteTimeout))
	return context.Cause(ctx)
}

// remove deletes the nodes, stops serving them, and removes the cluster's folder.
func (c *Cluster) remove() error {
	err := Delete(c.spec.Engine, c.spec.Name)
	c.stopServing()
	return errors.Join(err, os.RemoveAll(c.spec.Dir))
}

func (c *Cluster) stopServing() {
	for _, server := range c.servers {
		_ = server.Close() // A listener has nothing to lose.
	}
	if c.servers = nil; c.stopMirror != nil {
		c.stopMirror(errors.New("the cluster was deleted"))
	}
}
