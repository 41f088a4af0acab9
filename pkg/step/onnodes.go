package step

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// OnNodes is a script for sh, which runs as root in every node and stops at its first failure. It is for what the
// Kubernetes API cannot change, such as a kubelet's settings.
type OnNodes string

func (s OnNodes) String() string {
	return "in every node: " + script.OneLine(strings.ReplaceAll(strings.TrimSpace(string(s)), "\n", "; "))
}

// Declare is for the harness.
func (s OnNodes) Declare(d *harness.Declaration) {
	d.Require("onNodes", s != "", "the script is empty")
	d.Warn("onNodes", "onNodes runs as root in a kind node, which is a privileged container of your machine; "+
		"run this only if you trust it")
}

// Do runs the script.
func (s OnNodes) Do(ctx context.Context, env scenario.Env) error {
	return onEveryNode(ctx, harness.From(env), "", string(s))
}

func onEveryNode(ctx context.Context, env *harness.Env, input, commands string) error {
	nodes, err := env.Cluster.Kube().CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, node := range nodes.Items {
		if _, err := env.Cluster.OnNode(ctx, node.Name, strings.NewReader(input), "sh", "-ec", commands); err != nil {
			return err
		}
	}
	return nil
}

const onNodesFunction = `# on_nodes SCRIPT: runs it in every node.
on_nodes() {
  local node all
  all=$(nodes) || exit 1
  for node in $all; do "$engine" exec "$node" sh -ec "$1" || exit 1; done
}`

// Script is for the harness.
func (s OnNodes) Script(sh *script.Script, _ *harness.Env) {
	sh.Use(nodesFunction)
	sh.Use(onNodesFunction)
	sh.Run("on_nodes", string(s))
}
