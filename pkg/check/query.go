package check

import (
	"context"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
)

// declareQuery declares a query, and returns it as a target.
func declareQuery(d *harness.Declaration, q kube.Query) harness.Target {
	d.Require("kind", q.Kind != "", "the check needs a kind, such as Pod")
	d.Selects(q.Namespace, q.Selector)
	return harness.Target{Kind: q.Kind, Namespace: q.Namespace, Name: q.Name, Selector: q.Selector}
}

// none says that a query selects nothing, and whether it ever has.
func none(env *harness.Env, q kube.Query) string {
	if env.NeverExisted(q) {
		return "no " + q.String() + ", and none has been seen before"
	}
	return "no " + q.String()
}

func findNames(ctx context.Context, env *harness.Env, q kube.Query) ([]string, error) {
	objects, err := env.Cluster.Kube().Find(ctx, q)
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	slices.Sort(names)
	return names, err
}

// kubectlGet returns the command for a query. It selects a name by a field selector, so the output is always a list.
func kubectlGet(q kube.Query, more ...string) []string {
	command := []string{"kubectl", "get", strings.ToLower(q.Kind)}
	if q.Name != "" {
		command = append(command, "--field-selector=metadata.name="+q.Name)
	}
	return slices.Concat(command, selectionFlags(q.Namespace, q.Selector), more)
}

func selectionFlags(namespace, selector string) (flags []string) {
	if namespace != "" {
		flags = append(flags, "-n", namespace)
	}
	if selector != "" {
		flags = append(flags, "-l", selector)
	}
	return flags
}

// valuesOf is the output format that has each value of a field on a line of its own.
func valuesOf(path string) string { return `jsonpath={range ` + path + `}{@}{"\n"}{end}` }

// scriptCondition waits for each part of a condition that kubectl can test, in the objects that a query selects, and
// leaves to the reader whatever that does not prove.
func scriptCondition(s *script.Script, c condition.Condition, q kube.Query, more ...string) {
	output := func(format string) []string { return kubectlGet(q, append(slices.Clip(more), "-o", format)...) }
	terms, rest := c.Terms()
	if len(terms) == 0 {
		s.See("^[^ ]+/[^ ]+$", output("name")...)
	}
	for _, t := range terms {
		if q.Name != "" && t.Equals != "" && !strings.ContainsAny(t.Path+t.Equals, "[=\n'\"") {
			object := append([]string{strings.ToLower(q.Kind) + "/" + q.Name}, selectionFlags(q.Namespace, "")...)
			s.Wait("jsonpath={"+t.Path+"}="+t.Equals, object...)
		} else {
			s.See(t.Pattern, output(valuesOf(".items[*]"+t.Path))...)
		}
	}
	if q.Name == "" && len(terms) > 1 { // Each may have been met by another object.
		rest = []string{strings.TrimPrefix(c.Words(), " where ")}
	}
	for _, text := range rest {
		if path, isUnset := c.Unset()[text]; isUnset && q.Name != "" {
			s.See("^value:$", output(`jsonpath={range .items[*]}value:{`+path+`}{"\n"}{end}`)...)
		} else {
			s.Look("`" + script.Join(output("yaml")...) + "` has an object where " + text)
		}
	}
}
