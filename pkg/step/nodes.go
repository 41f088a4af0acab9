package step

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// controlPlane is the end of that node's name. kind starts each with the name of the cluster.
const controlPlane = "control-plane"

var (
	//go:embed node/stop.sh
	stopNodeScript string
	//go:embed node/start.sh
	startNodeScript string
)

// StopNode makes a worker look switched off: its kubelet and containers end, and it answers no packet. It does not wait
// for Kubernetes to notice.
type StopNode struct {
	// Node is worker, worker2 and so on, or a node's whole name.
	Node string `key:"node" short:"only"`
}

func (s StopNode) String() string { return "stop the node " + s.Node }

// Declare is for the harness.
func (s StopNode) Declare(d *harness.Declaration) { d.Worker("stopNode", s.Node) }

// Do stops the node.
func (s StopNode) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	node, err := findWorker(ctx, env, s.Node)
	if err != nil {
		return err
	}
	env.SetStopped(node, true)
	return onNode(ctx, env, node, nil, stopNodeScript)
}

// Script is for the harness.
func (s StopNode) Script(sh *script.Script, _ *harness.Env) {
	scriptOnNode(sh, s.Node, "stop-node.sh", stopNodeScript)
}

// StartNode brings back a worker that [StopNode] has stopped, and waits until it is ready.
type StartNode struct {
	Node string `key:"node" short:"only"`
}

func (s StartNode) String() string { return "start the node " + s.Node }

// Declare is for the harness.
func (s StartNode) Declare(d *harness.Declaration) { d.Worker("startNode", s.Node) }

const nodeIsReady = `object.status.conditions.exists(c, c.type == "Ready" && c.status == "True")`

// Do starts the node.
func (s StartNode) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	node, err := findWorker(ctx, env, s.Node)
	if err != nil {
		return err
	}
	if err := onNode(ctx, env, node, nil, startNodeScript); err != nil {
		return err
	}
	env.SetStopped(node, false)
	ready := scenario.Checks{check.Object{Kind: "Node", Name: node, Where: nodeIsReady}}
	if len(env.StoppedNodes()) == 0 {
		ready = append(ready, check.RolledOut{Namespace: metav1.NamespaceSystem})
	}
	return Wait(ready...).Do(ctx, env)
}

// Script is for the harness.
func (s StartNode) Script(sh *script.Script, _ *harness.Env) {
	scriptOnNode(sh, s.Node, "start-node.sh", startNodeScript)
	node := `"node/$(node_name ` + script.Join(s.Node) + `)"`
	sh.Line(`kubectl wait --for=condition=Ready --timeout="${patience}s" ` + node)
}

// nodeNames lists the cluster's nodes, the control plane first.
func nodeNames(ctx context.Context, env *harness.Env) ([]string, error) {
	nodes, err := env.Cluster.Kube().CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	names := []string{env.Cluster.ControlPlane()}
	for _, node := range nodes.Items {
		if node.Name != names[0] {
			names = append(names, node.Name)
		}
	}
	return names, nil
}

var workerName = regexp.MustCompile(`worker\d*$`)

func findWorker(ctx context.Context, env *harness.Env, name string) (string, error) {
	nodes, err := nodeNames(ctx, env)
	if err != nil {
		return "", err
	}
	var workers []string
	for _, node := range nodes[1:] {
		workers = append(workers, workerName.FindString(node))
		if name == node || slices.Contains(workers, name) {
			return node, nil
		}
	}
	return "", harness.OwnError{Err: suggest.Unknown("worker", name, workers)}
}

// onNode runs one of the scripts in node/. Its failure is never the bug.
func onNode(ctx context.Context, env *harness.Env, node string, input io.Reader, text string, args ...string) error {
	command := append([]string{"sh", "-c", text, "sh"}, args...)
	if _, err := env.Cluster.OnNode(ctx, node, input, command...); err != nil {
		return harness.OwnError{Err: fmt.Errorf("in the node %s: %s", node, proc.Stderr(err))}
	}
	return nil
}

const nodesFunction = `# nodes: lists the cluster's nodes, with the engine that kind uses. It fails if there is none.
engine=${KIND_EXPERIMENTAL_PROVIDER:-$(command -v docker || echo podman)}
nodes() {
  "$engine" ps --all --filter label=io.x-k8s.kind.cluster="$cluster" --format '{{.Names}}' | sort | grep . ||
    { echo "$engine has no node of the cluster $cluster" >&2 && false; }
}`

const onNodeFunction = `# on_node NODE FILE [ARGUMENT]...: runs a script in one node.
node_name() { echo "$cluster-${1#"$cluster"-}"; }
on_node() { "$engine" exec -i "$(node_name "$1")" sh -c "$(cat "$2")" sh "${@:3}"; }`

func scriptOnNode(sh *script.Script, node, file, text string, args ...string) {
	sh.Use(nodesFunction)
	sh.Use(onNodeFunction)
	sh.Line(script.Join(append([]string{"on_node", node, sh.File(file, text)}, args...)...) + " </dev/null")
}
