package step

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/manifest"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// ApplyMode says whether manifests are applied server-side or client-side.
type ApplyMode int

// The values of ApplyMode.
const (
	AsNeeded ApplyMode = iota // server-side only for a version of the project that needs it
	ServerSide
	ClientSide
)

// Install installs a project, or upgrades it if it is installed, and waits until its Deployments, StatefulSets and
// DaemonSets have rolled out, in whatever namespace. For the case's own project it sets ${namespace}.
//
// It installs the project's chart if Release has a name and the version has a chart. Otherwise it applies the
// project's release manifests.
type Install struct {
	Project string `lang:"none"`                      // a second one, which needs a Version; the case's own if empty
	Version string `lang:"none" ifEmpty:"${version}"` // the cell's version if empty
	NoWait  bool   // do not wait, because the workloads are not expected to start

	Release    Release
	NeedsChart bool // the values cause the bug, so it is an error if only manifests are available

	Namespace string    // for the manifests, in place of the project's usual namespace
	Resources []string  `lang:"none"` // the upstream manifests to apply, in place of the project's usual ones
	Patches   []string  `lang:"none"` // files of the case with strategic merge patches to the manifests
	Mode      ApplyMode // how the manifests are applied
}

func (s Install) String() string {
	text := "install " + cmp.Or(s.Project, "version") + " " + cmp.Or(s.Version, "${version}")
	if s.Namespace != "" {
		text += " in " + s.Namespace
	}
	switch s.Mode {
	case ServerSide:
		text += " server-side"
	case ClientSide:
		text += " client-side"
	}
	if len(s.Resources) > 0 {
		text += " from " + strings.Join(s.Resources, ", ")
	}
	if files := slices.Concat(s.Release.Values, s.Patches); len(files) > 0 {
		text += " with " + strings.Join(files, ", ")
	}
	return text
}

// AsRun is for the harness. It leaves out the files of the way of installing that the cell does not take.
func (s Install) AsRun(env *harness.Env) scenario.Step {
	if expanded, _ := harness.Expanded(env, s); expanded.usesChart(expanded.release(env)) {
		s.Patches, s.Resources = nil, nil
	} else {
		s.Release.Values = nil
	}
	return s
}

// Declare is for the harness.
func (s Install) Declare(d *harness.Declaration) {
	d.InstallsFrom(s.Project, s.Version)
	d.Sets("", "namespace")
	d.Values("values", s.Release.Values...)
	d.YAML("patches", s.Patches...)
	d.Verbatim("patches", s.Patches...)
	for _, resource := range s.Resources {
		_, err := casefs.Local(resource)
		d.Error("resources", err)
	}
}

func (s Install) release(env *harness.Env) artifact.Release { return env.Release(s.Project, s.Version) }

func (s Install) setNamespace(env *harness.Env, namespace string) {
	if s.Project == "" || s.Project == env.Cell.Project {
		env.Set("namespace", namespace)
	}
}

func (s Install) usesChart(release artifact.Release) bool {
	return release.Chart != nil && s.Release.Name != ""
}

// Do installs the project.
func (s Install) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	release := s.release(env)
	home, helmRelease, elsewhere := s.Release.Namespace, s.Release.Name, workloadNames{}
	var err error
	switch {
	case s.usesChart(release):
		s.setNamespace(env, home)
		var rendered string
		if rendered, err = s.Release.apply(ctx, env, *release.Chart, release.ChartValues, 0); err == nil {
			err = checkRunsSource(release, rendered)
		}
	case s.NeedsChart:
		err = harness.OwnError{Err: errors.New(
			"its values need the project's chart, which this cell does not have; see `kuberepro cache import`")}
	case release.Manifests != nil:
		home, helmRelease = s.namespace(release), ""
		elsewhere, err = s.applyManifests(ctx, env, release)
	default:
		err = errors.New("the project has only a chart, and the step names no release")
	}
	if err != nil || s.NoWait {
		return classify(err)
	}
	return awaitInstalled(ctx, env, home, helmRelease, elsewhere)
}

func (s Install) namespace(release artifact.Release) string {
	return cmp.Or(s.Namespace, release.Manifests.Namespace)
}

func (s Install) manifests(env *harness.Env, release artifact.Release) (manifest.Set, error) {
	patches, err := readAll(env, s.Patches)
	set := manifest.Set{
		Files:     os.DirFS(release.ManifestsDir),
		Resources: release.Manifests.Resources,
		Retag:     release.Manifests.Retag,
		Tag:       release.Manifests.ImageTag(release.Program),
		Patches:   slices.Concat(release.Manifests.Patches, patches),
	}
	if len(s.Resources) > 0 {
		set.Resources = s.Resources
	}
	return set, err
}

func (s Install) modeFlags(release artifact.Release) []string {
	if s.Mode == ServerSide || s.Mode == AsNeeded && release.Manifests.NeedServerSide(release.Program) {
		return []string{"--server-side", "--force-conflicts"}
	}
	return nil
}

// applyManifests returns the workloads that it has put in other namespaces than the project's.
func (s Install) applyManifests(
	ctx context.Context, env *harness.Env, release artifact.Release,
) (workloadNames, error) {
	home := s.namespace(release)
	s.setNamespace(env, home)
	set, err := s.manifests(env, release)
	if err != nil {
		return nil, err
	}
	rendered, err := set.Render(env.Cluster.Dir())
	if err != nil {
		return nil, err
	}
	if err := checkRunsSource(release, string(rendered)); err != nil {
		return nil, err
	}
	objects, err := sortObjects(rendered, home)
	if err != nil {
		return nil, fmt.Errorf("the project's manifests: %w", err)
	}

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}}
	_, err = env.Cluster.Kube().CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, err
	}
	env.Journal.Applied(strings.TrimSuffix("install-"+s.Project, "-")+"-"+release.Program+".yaml", string(rendered))
	if len(objects.elsewhere) == 0 {
		args := append([]string{"apply", "-f", "-", "--namespace", home}, s.modeFlags(release)...)
		_, err = env.Cluster.Kubectl(ctx, bytes.NewReader(rendered), args...)
	} else {
		err = objects.apply(ctx, env, home, s.modeFlags(release))
	}
	// kubectl wait fails if there is nothing to wait for.
	if err == nil && bytes.Contains(rendered, []byte("CustomResourceDefinition")) {
		err = waitForCRDs.Do(ctx, env)
	}
	return objects.workloadsElsewhere(), err
}

// Script is for the harness.
func (s Install) Script(sh *script.Script, env *harness.Env) {
	home, helmRelease, elsewhere := s.Release.Namespace, s.Release.Name, workloadNames{}
	if release := s.release(env); s.usesChart(release) {
		s.scriptChart(sh, env, release)
	} else if release.Manifests != nil {
		home, helmRelease = s.namespace(release), ""
		elsewhere = s.scriptManifests(sh, env, release)
	}
	if release := s.release(env); isOneOfSeveral(env, release) {
		sh.Line("# Another version may have run under the same tags.")
		sh.Line("kubectl get deployments,statefulsets,daemonsets -o name -n " + script.Join(home) +
			" | xargs -n 1 kubectl rollout restart -n " + script.Join(home))
	}
	if !s.NoWait {
		scriptAwaitInstalled(sh, env, home, helmRelease, elsewhere)
	}
}

func (s Install) scriptChart(sh *script.Script, env *harness.Env, release artifact.Release) {
	s.setNamespace(env, s.Release.Namespace)
	apply := func(chart string, flags ...string) {
		s.Release.scriptApply(sh, env, chart, release.ChartValues, flags...)
	}
	switch repo := release.ChartRepo; {
	case release.Source != nil:
		chart := scriptBuild(sh, release)
		render := []string{"helm", "template", s.Release.Name, chart, "-n", s.Release.Namespace}
		scriptLoad(sh, release, append(render, s.Release.scriptValues(sh, env, "")...)...)
		apply(chart)
	case release.Own != nil:
		scriptFiles(sh, env, release.Own.Files)
		apply(release.Own.Address)
	case strings.HasPrefix(repo.Repository, "oci://"):
		repository, _ := repo.OCI()
		apply("oci://"+repository, "--version", release.ChartVersion)
	case repo.Repository != "":
		apply(repo.Name, "--repo", repo.Repository, "--version", release.ChartVersion)
	case strings.HasPrefix(repo.Git, "https://github.com/"):
		apply("./" + path.Join(scriptFetch(sh, repo.Git, repo.Ref), repo.Path))
	default:
		folder := "chart-" + path.Base(repo.Ref)
		clone := script.Join("git", "clone", "--depth=1", "--branch", repo.Ref, "--", repo.Git, folder)
		sh.Line("[[ -d " + script.Join(folder) + " ]] || " + clone)
		apply("./" + path.Join(folder, repo.Path))
	}
}

func (s Install) scriptManifests(sh *script.Script, env *harness.Env, release artifact.Release) workloadNames {
	s.setNamespace(env, s.namespace(release))
	folder := "manifests-" + release.Program
	switch own := release.Own; {
	case release.Source != nil:
		folder = scriptManifestsFromSource(sh, release)
	case own == nil:
		folder = scriptReleaseManifests(sh, release)
	case len(own.Files) == 0:
		sh.Run("curl", "-fsSL", "--create-dirs", "-o", path.Join(folder, release.Manifests.Resources[0]), own.Address)
	default:
		text, _ := env.ReadFile(own.Files[0])
		sh.FileAt(path.Join(folder, release.Manifests.Resources[0]), text)
	}
	namespace := script.Join(s.namespace(release))
	sh.Line("kubectl get namespace " + namespace + " >/dev/null 2>&1 || kubectl create namespace " + namespace)
	set, _ := s.manifests(env, release)
	source := []string{"-f", path.Join(folder, set.Resources[0])}
	if !set.Plain() {
		kustomization, _ := set.Kustomization(folder)
		sh.File("kustomization.yaml", string(kustomization))
		source = []string{"-k", "."}
	}
	objects, hasFolder := sortPlainFiles(set, s.namespace(release))
	command := slices.Concat([]string{"kubectl", "apply"}, source, []string{"--namespace", s.namespace(release)})
	if len(objects.elsewhere) > 0 || hasFolder {
		sh.Use(kubectlInFunction)
		command = append([]string{"kubectl_in", s.namespace(release), "apply"}, source...)
	}
	sh.Run(append(command, s.modeFlags(release)...)...)
	sh.Line(scriptAwaitCRDConditions)
	sh.Line("[[ -z $(kubectl get crd -o name) ]] || kubectl " + script.Join(waitForCRDs.Args...))
	return objects.workloadsElsewhere()
}
