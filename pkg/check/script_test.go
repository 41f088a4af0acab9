package check_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func TestEachCheckIsValidDescribesItselfAndHasAScript(t *testing.T) {
	known, err := catalog.Load()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	can := check.Can{Account: "a:b", Verb: "get", Resource: "pods/log", Namespace: "a"}
	ready := check.Object{Kind: "Pod", Where: "object.ready"}
	for _, c := range []struct {
		check        scenario.Check
		says, script string
	}{
		{check.Object{Kind: "Pod", Name: "a"}, "there is a Pod a", "get pod --field-selector=metadata.name=a -o name"},
		{ready, "where object.ready", `see '^true$' kubectl get pod -o 'jsonpath={range .items[*].ready}`},
		{check.Object{Kind: "Pod", Name: "a", Where: `object.status.phase == "Failed"`}, "Failed",
			"kubectl wait pod/a '--for=jsonpath={.status.phase}=Failed'"},
		{check.Object{Kind: "Pod", Where: "object.a && object.b"}, "&&", "has an object where `a` is true and `b`"},
		{widget("object.size > 1"), "Widget in ${namespace}", "-o yaml` has an object where `size` is above `1`"},
		{check.Absent{Kind: "Pod", Selector: "a=b"}, "there is no Pod a=b", "found' kubectl get pod -l a=b"},
		{check.Exactly{Kind: "Pod", Names: []string{"b", "a"}}, "there are only b, a", "see '^a b$' kubectl get pod"},
		{check.RolledOut{}, "everything in default has rolled out", "rolled_out default"},
		{check.Event{Kind: "Pod", Reason: "Killing"}, "a new Killing event", "involvedObject.kind=Pod,reason=Killing"},
		{check.Log{Pod: "a", Container: "c", Matches: "x"}, "pod a logs /x/", "see x kubectl logs a --container=c"},
		{check.Log{Where: `log.pod == "a"`}, "a pod logs a line where", "look 'a pod logs"},
		{check.Exec{Selector: "a=b", Command: []string{"id"}, Prints: "0"}, `prints "0"`, "in_pod default a=b -- id"},
		{check.Exec{Pod: "a", Container: "c", Command: []string{"id"}}, "succeeds", "exec -n default a -c c -- id"},
		{check.Exec{Pod: "a", Command: []string{"id"}, Where: "exec.ok"}, "ends where", "look 'id"},
		{can, "a:b may get pods/log in a", "'^yes' kubectl auth can-i get pods --as=system:serviceaccount:a:b"},
		{check.Cannot{Account: "a:b", Verb: "get", Resource: "pods"}, "may not get pods", "--all-namespaces"},
		{check.Denied{File: "pod.yaml", Message: "no"}, `is denied with "no"`, "--dry-run=server -f pod.yaml"},
		{check.Step{ID: "a", Where: "step.ok"}, "step a has ended where step.ok", "cat ./a.ok"},
		{check.Only{Checks: scenario.Checks{can}, In: scenario.Range{Kubernetes: "1.34"}}, "(only on", "can-i"},
		{check.Window{Check: ready, Within: time.Second}, "at some time in 1s", "--watch --request-timeout=1s"},
		{check.Window{Check: ready, Within: time.Second}, "at some time in 1s", "-o 'jsonpath={.ready}"},
		{check.Window{Check: can, Within: time.Second}, "at some time in 1s", "can-i"},
		{check.Window{Check: can, Within: time.Second, Never: true}, "never in 1s", "look 'never"},
		{check.HTTP{Service: "a", Port: 80}, "GET / on port 80 of Service a", "web default service/a 80 http /"},
		{check.HTTP{Pod: "a", Port: 1, Method: "PUT", Body: "x", TLS: true}, "PUT /", "https / -X PUT --data-raw x"},
		{check.HTTP{Selector: "a=b", Port: 1, Where: "http.status == 404"}, "a pod a=b", `pod/"$selected_pod"`},
		{check.HTTP{Pod: "a", Port: 1, Where: `http.headers.via == "x"`}, "where http.headers", "%header{via}"},
		{check.HTTP{Pod: "a", Port: 1, Control: "/up", Where: "http.silent"}, "http.silent", "look 'GET /"},
		{check.GRPC{Pod: "a", Port: 1, TLS: true}, "Health/Check on port 1 of pod a", "Health/Check -insecure"},
		{check.Exec{Pod: "a", Command: []string{"id"}, Patience: time.Second, Where: "exec.hung"},
			"given 1s", "hangs 1"},
		{check.HTTP{Pod: "a", Port: 1, WebSocket: true}, "a websocket to /", "look 'a websocket"},
	} {
		g, env, sh := NewWithT(t), newEnv(), &script.Script{}
		g.Expect(c.check.String()).To(ContainSubstring(c.says))
		sh.Function("checks", func() { harness.ScriptChecks(sh, env, c.check) })
		g.Expect(sh.String()).To(ContainSubstring(c.script))

		g.Expect(harness.Case{Case: scenario.Case{
			Name:    "bug",
			Matrix:  []scenario.Grid{{Kubernetes: []string{"1.34.3"}}},
			Files:   env.Files,
			Setup:   scenario.Steps{step.Try{ID: "a", Step: step.Kubectl("version").Into("namespace")}},
			Symptom: scenario.Checks{ready, c.check},
			Healthy: scenario.Checks{ready},
		}}.Problems(known)).To(BeEmpty(), c.check.String())
	}
}
