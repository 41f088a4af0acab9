package cluster

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/e2e-framework/klient/wait"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/cluster/relay"
)

// mirrorAddress is where clusters/seal/hosts.toml has containerd look for images.
const mirrorAddress = "127.0.0.1:15000"

var bootedLine = regexp.MustCompile(`Reached target .*Multi-User System`)

// nodeNames returns the names that kind gives the nodes: the second of a role ends in 2.
func nodeNames(cluster string, config *v1alpha4.Cluster) (names []string) {
	counts := map[v1alpha4.NodeRole]int{}
	for _, node := range config.Nodes {
		role := v1alpha4.ControlPlaneRole
		if node.Role == v1alpha4.WorkerRole {
			role = node.Role
		}
		name := cluster + "-" + string(role)
		if counts[role]++; counts[role] > 1 {
			name += strconv.Itoa(counts[role])
		}
		names = append(names, name)
	}
	return names
}

// admitNodes runs beside kind, whose kubeadm waits for it. It connects each node to the mirror, gives it the cluster's
// own files, and proves its seal.
func (c *Cluster) admitNodes(ctx context.Context, own files) error {
	c.addresses = make([]netip.Addr, len(c.nodes))
	var serving errgroup.Group
	booting, bootCtx := errgroup.WithContext(ctx)
	for i, node := range c.nodes {
		booting.Go(func() (err error) {
			if err := c.waitForBoot(bootCtx, node); err != nil {
				return err
			}
			serving.Go(func() error { return c.serveMirror(ctx, node) })
			c.addresses[i], err = c.addressOf(bootCtx, node)
			return err
		})
	}
	if err := booting.Wait(); err != nil {
		return err
	}
	close(c.booted)
	if err := serving.Wait(); err != nil {
		return err
	}

	for i, node := range c.nodes {
		own["/kuberepro/nodes"] += fmt.Sprintln(node, c.addresses[i])
	}
	var admitting errgroup.Group
	for _, node := range c.nodes {
		admitting.Go(func() error {
			if err := c.feed(ctx, node, own, "bash", "/kuberepro/admit.sh"); err != nil {
				return fmt.Errorf("the node %s cannot be sealed: %w", node, err)
			}
			return nil
		})
	}
	return admitting.Wait()
}

// waitForBoot reads the node's console, as kind does. On cgroup v2, a process that enters a node before systemd has
// arranged its cgroups breaks the node.
func (c *Cluster) waitForBoot(ctx context.Context, node string) error {
	return wait.For(func(ctx context.Context) (bool, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		console, w := io.Pipe()
		defer console.Close()
		go func() { // This fails until kind has created the node.
			_, err := proc.Cmd{Args: []string{c.spec.Engine.Program, "logs", "--follow", node}, Stdout: w}.Run(ctx)
			w.CloseWithError(err)
		}()
		for lines := bufio.NewScanner(console); lines.Scan(); {
			if bootedLine.Match(lines.Bytes()) {
				return true, nil
			}
		}
		return false, nil
	}, wait.WithContext(ctx), wait.WithInterval(500*time.Millisecond), wait.WithTimeout(0))
}

func (c *Cluster) addressOf(ctx context.Context, node string) (netip.Addr, error) {
	const format = "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}" // kind gives a node one network
	shown, err := c.spec.Engine.Run(ctx, "inspect", "--format", format, node)
	if err != nil {
		return netip.Addr{}, err
	}
	address, err := netip.ParseAddr(shown)
	if err != nil {
		return netip.Addr{}, fmt.Errorf("the node %s has no IPv4 address: %q", node, shown)
	}
	return address, nil
}

// serveMirror has the mirror answer inside a node, until the cluster is destroyed.
func (c *Cluster) serveMirror(starting context.Context, node string) error {
	// Without the flag, Podman would take two bytes of an image for its user's wish to detach.
	enter := []string{c.spec.Engine.Program, "exec", "--interactive", "--detach-keys=", node}
	stop := context.AfterFunc(starting, func() { c.stopMirror(context.Cause(starting)) })
	listener, err := relay.Listen(c.mirrorAlive, mirrorAddress, enter...)
	stop()
	if err != nil {
		return fmt.Errorf("the node %s cannot be connected to the mirror: %w", node, err)
	}
	serve := func(w http.ResponseWriter, r *http.Request) { c.Mirror().ServeHTTP(w, r) }
	server := &http.Server{Handler: http.HandlerFunc(serve), ReadHeaderTimeout: time.Minute}
	go func() { c.stopMirror(fmt.Errorf("in the node %s, %w", node, server.Serve(listener))) }()
	return nil
}
