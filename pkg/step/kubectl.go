package step

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/internal/harness/kubectlargs"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Command is one call of the cluster's own kubectl, without a shell. [Kubectl], [Apply] and the functions beside them
// return the common ones.
type Command struct {
	Args     []string `key:"kubectl" lang:"shell"`
	Input    string   `lang:"none"` // a file of the case for the standard input
	Template bool     // replace the variables in Input too
	Capture  string   `lang:"none"` // the variable that receives the output
	Files    []string `lang:"none"` // the files of the case that Args name, or that are in a folder that Args name
	Confined bool     // refuse arguments that reach beyond the case's files or its cluster, as in a case.yaml
}

// Kubectl runs kubectl with the arguments.
func Kubectl(args ...string) Command { return Command{Args: args} }

// Apply applies a file of the case as it is, client-side.
func Apply(file string) Command { return Command{Args: []string{"apply", "-f", "-"}, Input: file} }

// ApplyTemplate applies a file after replacing its variables, such as ${version} and ${namespace}.
func ApplyTemplate(file string) Command {
	command := Apply(file)
	command.Template = true
	return command
}

// Create creates the object in a file, and sets the variable to its name, which may be a generated one.
func Create(file, variable string) Command {
	args := []string{"create", "-f", "-", "--output=jsonpath={.metadata.name}"}
	return Command{Args: args, Input: file, Capture: variable}
}

// Patch merges a patch, in YAML or JSON, into an object such as "configmap/settings" in the project's namespace.
func Patch(object, patch string) Command {
	return Kubectl("patch", object, "--namespace", scenario.Namespace, "--patch", patch)
}

// JSONPatch applies JSON Patch operations, in YAML or JSON, to an object in the project's namespace.
func JSONPatch(object, operations string) Command {
	return Kubectl("patch", object, "--namespace", scenario.Namespace, "--type=json", "--patch", operations)
}

// Restart replaces the pods of a workload in the project's namespace, such as "deployment/web".
func Restart(workload string) Command {
	return Kubectl("rollout", "restart", workload, "--namespace", scenario.Namespace)
}

// Into returns the command with its output kept in a variable, which later steps and checks read as ${variable}.
func (c Command) Into(variable string) Command {
	c.Capture = variable
	return c
}

var anyVariable = regexp.MustCompile(`\$\{\w+\}`)

// String returns the command as it would be typed.
func (c Command) String() string {
	text := "kubectl"
	for _, arg := range c.Args {
		arg = strings.Join(strings.Fields(arg), " ")
		if plain := anyVariable.ReplaceAllString(arg, "x"); script.Join(plain) != plain {
			arg = script.Join(arg)
		}
		text += " " + arg
	}
	if c.Input != "" {
		text = strings.Replace(text, "-f -", "-f "+c.Input, 1)
	}
	return text
}

// Declare is for the harness.
func (c Command) Declare(d *harness.Declaration) {
	d.Require("kubectl", len(c.Args) > 0, "kubectl needs a command, such as get")
	if len(c.Args) > 0 && c.Args[0] == "kubectl" {
		d.Refuse("kubectl", "list only the arguments of kubectl; remove the first word")
	}
	d.Sets("capture", c.Capture)
	d.Text(strings.Join(c.Args, " "))
	c.declareFiles(d)
}

func (c Command) declareFiles(d *harness.Declaration) {
	if i := slices.Index(c.Args, "-"); i > 0 && c.Args[i-1] == "-f" {
		d.Require("file", c.Input != "" || c.Confined, "the step needs a file")
		d.Manifests("file", c.Input)
	} else {
		d.Files("file", c.Input)
	}

	if c.Template {
		d.Template("file", c.Input)
	} else {
		d.Verbatim("file", c.Input)
	}

	d.Files("kubectl", c.Files...)
	d.Verbatim("kubectl", c.Files...)
	paths, err := kubectlargs.Paths(c.Args)
	if c.Confined {
		d.Error("kubectl", err)
	}
	for _, p := range paths {
		d.Require("kubectl", c.Confined || slices.ContainsFunc(c.Files, p.Covers),
			"kubectl runs in a node and cannot see "+p.Name+"; use Apply, or list it in the command's Files")
		for _, file := range c.Files {
			if p.Manifests && p.Covers(file) && casefs.IsYAML(file) {
				d.Manifests("kubectl", file)
			}
		}
	}
}

// HasTimeout is for the harness.
func (c Command) HasTimeout() bool {
	// The last two limit only a part of a command, so they count only where the backstop would cut them short.
	return kubectlargs.Duration(c.Args, "timeout") > 0 ||
		kubectlargs.Duration(c.Args, "request-timeout") >= harness.Backstop ||
		kubectlargs.Duration(c.Args, "pod-running-timeout") >= harness.Backstop
}

// Do runs the command.
func (c Command) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	if err := c.awaitCRDConditions(ctx, env); err != nil {
		return err
	}
	_, err := c.output(ctx, env)
	return err
}

func (c Command) output(ctx context.Context, env *harness.Env) (string, error) {
	input, err := c.input(env)
	if err != nil {
		return "", err
	}
	if c.Confined { // A variable may have brought in a flag or a path since the case was validated.
		if _, err := kubectlargs.Paths(c.Args); err != nil {
			return "", harness.OwnError{Err: err}
		}
	}
	if err := shareFiles(env, c.Files); err != nil {
		return "", harness.OwnError{Err: err}
	}
	env.Journal.Applied(c.Input, input)
	output, err := env.Cluster.Kubectl(ctx, strings.NewReader(input), c.Args...)
	if err == nil && c.Capture != "" {
		env.Set(c.Capture, output)
	}
	return output, cmp.Or(tooEarly(ctx, env, err), classify(err))
}

// notStarted matches what exec, logs, cp and their like say of a container that does not run yet.
var notStarted = regexp.MustCompile(`container not found \(|does not have a host assigned|is waiting to start: `)

// tooEarly returns an error of the case's if a command has failed only because it did not wait for a pod.
func tooEarly(ctx context.Context, env *harness.Env, err error) error {
	if err == nil || !notStarted.MatchString(err.Error()) {
		return nil
	}
	pods, _ := env.Cluster.Kube().StartingPods(ctx, time.Time{}) // Without the list, the failure stands as it is.
	for _, pod := range pods {
		if !pod.Overdue {
			return harness.OwnError{Err: fmt.Errorf("pod %s is still starting; put a wait first: %w", pod.Name, err)}
		}
	}
	return nil
}

func (c Command) input(env *harness.Env) (string, error) {
	if c.Input == "" {
		return "", nil
	}
	text, err := env.ReadFile(c.Input)
	if c.Template {
		text = env.Expand(text)
	}
	return text, err
}

// Script is for the harness.
func (c Command) Script(sh *script.Script, env *harness.Env) {
	if c.waitsForCRD() {
		sh.Line(scriptAwaitCRDConditions)
	}
	c.scriptCall(sh, env)
}

func (c Command) scriptCall(sh *script.Script, env *harness.Env) {
	args := slices.Clone(c.Args)
	if i := slices.Index(args, "-"); i >= 0 && c.Input != "" {
		input, _ := c.input(env)
		args[i] = sh.File(c.Input, input)
	}
	scriptFiles(sh, env, c.Files)
	scriptCapture(sh, env, c.Capture, append([]string{"kubectl"}, args...)...)
}
