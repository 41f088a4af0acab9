package step

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

//go:embed node/upgrade.sh
var upgradeScript string

// UpgradeCluster upgrades Kubernetes in place with kubeadm, through each minor version between. Objects, workloads and
// Helm releases stay. It does nothing to a cluster that is already there.
type UpgradeCluster struct {
	Kubernetes string `key:"kubernetes" short:"only" lang:"none"` // such as 1.25 or 1.25.3
}

func (s UpgradeCluster) String() string { return "upgrade the cluster to Kubernetes " + s.target() }

func (s UpgradeCluster) target() string { return strings.TrimPrefix(s.Kubernetes, "v") }

// Declare is for the harness.
func (s UpgradeCluster) Declare(d *harness.Declaration) { d.Upgrades("upgradeCluster", s.target()) }

// HasTimeout is for the harness.
func (UpgradeCluster) HasTimeout() bool { return true }

// isBeyond reports whether a release is newer than the target. No patch of a minor version is.
func (s UpgradeCluster) isBeyond(version string) bool {
	return s.target() != "latest" && !semver.Satisfies(version, "<="+s.target())
}

func (s UpgradeCluster) path(env *harness.Env) []artifact.Upgrade {
	isBeyond := func(u artifact.Upgrade) bool { return s.isBeyond(u.Kubernetes) }
	return slices.DeleteFunc(slices.Clone(env.Upgrades), isBeyond)
}

// Do upgrades the cluster.
func (s UpgradeCluster) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	if s.isBeyond(env.Cell.Kubernetes) {
		return harness.OwnError{Err: fmt.Errorf("the cluster has %s, and cannot be downgraded", env.Cell.Kubernetes)}
	}
	server, err := env.Cluster.Kube().Discovery().ServerVersion()
	if err != nil {
		return err
	}
	for _, next := range s.path(env) {
		if semver.Compare(next.Kubernetes, strings.TrimPrefix(server.GitVersion, "v")) <= 0 {
			continue
		}
		if err := upgradeOnce(ctx, env, next); err != nil {
			return harness.OwnError{Err: fmt.Errorf("to %s: %w", next.Kubernetes, err)}
		}
	}
	return nil
}

func upgradeOnce(ctx context.Context, env *harness.Env, to artifact.Upgrade) error {
	ctx, cancel := context.WithTimeout(ctx, harness.Backstop)
	defer cancel()
	nodes, err := nodeNames(ctx, env)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		// A new kubelet may restart the control plane's containers, so the wait for it is part of the outage.
		upgrade := func(ctx context.Context) error { return upgradeNode(ctx, env, node, to) }
		if err := env.DisruptAPIServer(ctx, upgrade); err != nil {
			return err
		}
	}
	return Wait(check.RolledOut{Namespace: metav1.NamespaceSystem}).Do(ctx, env)
}

func upgradeNode(ctx context.Context, env *harness.Env, node string, to artifact.Upgrade) error {
	programs, err := os.Open(to.Archive)
	if err != nil {
		return err
	}
	defer programs.Close()
	if err := onNode(ctx, env, node, programs, upgradeScript, "v"+to.Kubernetes); err != nil {
		return err
	}
	upgraded := fmt.Sprintf("object.status.nodeInfo.kubeletVersion == %q && %s", "v"+to.Kubernetes, nodeIsReady)
	return Wait(check.Object{Kind: "Node", Name: node, Where: upgraded}).Do(ctx, env)
}

var upgradeFunction = `# upgrade_cluster VERSION IMAGE: upgrades each node, with the programs in that node image.
upgrade_cluster() {
  local node all
  all=$(nodes) || exit 1
  for node in $all; do
    "$engine" run --rm --entrypoint tar "$2" -cC / ` +
	strings.Join(artifact.NodePrograms, " ") + ` |
      on_node "$node" upgrade-node.sh "$1" || exit 1
    see "^$1 True" kubectl get node "$node" \
      -o 'jsonpath={.status.nodeInfo.kubeletVersion} {.status.conditions[?(@.type=="Ready")].status}'
    sleep 5 && see '^ok$' kubectl get --raw /readyz # the new kubelet may have restarted the API server
  done
}`

// Script is for the harness.
func (s UpgradeCluster) Script(sh *script.Script, env *harness.Env) {
	sh.Use(nodesFunction)
	sh.Use(onNodeFunction)
	sh.Use(upgradeFunction)
	sh.File("upgrade-node.sh", upgradeScript)
	for _, next := range s.path(env) {
		image := `"${` + next.ImageVariable() + ":-" + catalog.NodeImage(next.Kubernetes) + `}"`
		sh.Line(script.Join("upgrade_cluster", "v"+next.Kubernetes) + " " + image)
		scriptAwaitAPIServer(sh)
		sh.Use(allRolledOutFunction)
		sh.Run("all_rolled_out", metav1.NamespaceSystem)
	}
}
