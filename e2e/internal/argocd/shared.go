package argocd

import (
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

// DeployDemo makes the Application whose pod the probes look for. Its repository is served by Argo CD's own image,
// so the quick tier needs no other.
var DeployDemo = step.ApplyTemplate("argocd-app/app.yaml")

// InstallWithTerminal installs Argo CD with its web terminal enabled.
var InstallWithTerminal = step.Install{Patches: []string{"argocd-14819/enable-terminal.yaml"}}

// GrantExec adds create on pods/exec to a Role or a ClusterRole.
func GrantExec(role string) step.Command {
	const rule = `{apiGroups: [""], resources: [pods/exec], verbs: [create]}`
	return step.JSONPatch(role, `[{op: add, path: /rules/-, value: `+rule+`}]`)
}

// LacksRedisSecret holds if a component's pod cannot start because that Secret is missing.
func LacksRedisSecret(component string) scenario.Check {
	return check.Says(component+" cannot start without the Secret `argocd-redis`", check.Object{
		Kind: "Pod", Namespace: "argocd", Selector: "app.kubernetes.io/name=" + component,
		Where: `object.status.containerStatuses[0].state.waiting.message == 'secret "argocd-redis" not found'`,
	})
}
