package web

import (
	"fmt"

	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/script"
)

// The port-forward is made anew for each request, since it dies when a connection through it is reset.
const helper = `# web NAMESPACE DEPLOYMENT PORT SCHEME PATH [CURL-ARGUMENT]...: one request, through a port-forward of its own.
web() {
  local line pid
  exec 3< <(exec kubectl port-forward -n "$1" "deployment/$2" ":$3" 2>/dev/null)
  pid=$!
  read -r line <&3 && line=${line#*:} && curl -sSk --max-time 10 "$4://localhost:${line%% *}$5" "${@:6}" || true
  kill "$pid" 2>/dev/null || true
}`

// Target is the helper's first arguments. Each server here has a Deployment that is named as its Service is.
func (s Server) Target(sh *script.Script, env *scenario.Env) []string {
	sh.Use(helper)
	return []string{env.Expand(scenario.Namespace), s.Service, fmt.Sprint(s.Port), s.Scheme}
}
