// Package plain runs shell scripts that use the real kind, kubectl and helm. Their cluster is sealed and has no
// tunings, and gets from this machine the images and the archives that it would have from the internet.
package plain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/internal/run/session"
)

// Tools installs kind, kubectl and helm in a checkout, and returns a prefix for PATH that finds them.
func Tools(ctx context.Context, checkout string) (path string, err error) {
	if checkout, err = filepath.Abs(checkout); err != nil {
		return "", err
	}
	for _, tool := range []string{"kind", "kubectl", "helm"} {
		if _, err := proc.Run(ctx, filepath.Join(checkout, "scripts/tool.sh"), tool, "--help"); err != nil {
			return "", err
		}
		// There is no match if the host already has the program.
		dirs, _ := filepath.Glob(filepath.Join(checkout, "bin/.tools", tool+"-*/bin"))
		for _, dir := range dirs {
			path += dir + ":"
		}
	}
	return path, nil
}

// Shell holds everything that one script needs to create its cluster.
type Shell struct {
	cluster   *cluster.Cluster
	namespace string // the engine's network namespace, if it has its own
	scratch   string
	env       []string
}

// Stage serves the mirror, and writes the archives and kind's configuration. Close the shell even after an error.
func Stage(ctx context.Context, prepared session.Prepared, profile, tools string) (*Shell, error) {
	onMissing := func(ref string) { fmt.Fprintln(os.Stderr, "the mirror does not have", ref) }
	images, err := mirror.New(prepared.Supplies.Images, onMissing)
	spec := prepared.ClusterSpec(1, profile, images)
	spec.Tunings = nil
	spec.OnLost = func(err error) { fmt.Fprintln(os.Stderr, err) }
	s := &Shell{namespace: spec.Engine.Namespace, cluster: cluster.New(spec)}
	if err != nil {
		return s, err
	}
	if s.scratch, err = os.MkdirTemp("", "kuberepro-plain-"); err != nil {
		return s, err
	}
	configFile := filepath.Join(s.scratch, "kind.yaml")
	site := filepath.Join(s.scratch, "github")
	config, err := s.cluster.Stage(ctx)
	err = errors.Join(err,
		os.WriteFile(configFile, config, 0o600),
		s.archive(ctx, site, prepared.Supplies),
		spec.Engine.Activate(),
	)
	s.env = append(os.Environ(),
		"PATH="+tools+os.Getenv("PATH"),
		"KIND_EXPERIMENTAL_PROVIDER="+spec.Engine.Name,
		"ENGINE="+spec.Engine.Program,
		"HOME="+s.scratch,
		"TMPDIR="+s.scratch,
		"KUBECONFIG="+filepath.Join(s.scratch, "kubeconfig"),
		"CLUSTER="+spec.Name,
		"NODE_IMAGE="+spec.NodeImage,
		"KIND_CONFIG="+configFile,
		"GITHUB=file://"+site,
		"DOWNLOADS=file://"+site,
	)
	return s, err
}

// Bash runs bash with $CLUSTER, $NODE_IMAGE, $KIND_CONFIG and $GITHUB set, and returns its combined output.
func (s *Shell) Bash(ctx context.Context, args ...string) (string, error) {
	args = append([]string{"bash"}, args...)
	if s.namespace != "" {
		args = append([]string{"nsenter", "--net=" + s.namespace}, args...)
	}
	// The output goes to a file, because Run would wait on a pipe until any port-forward left by the script ended.
	log, err := os.CreateTemp(s.scratch, "log-")
	if err != nil {
		return "", err
	}
	defer log.Close()
	bash := exec.CommandContext(ctx, args[0], args[1:]...)
	bash.Env, bash.Stdout, bash.Stderr = s.env, log, log
	errRun := bash.Run()
	output, err := os.ReadFile(log.Name())
	if errRun != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), errRun, proc.Tail(string(output), 30))
	}
	return string(output), err
}

// Setenv sets one more variable for the script.
func (s *Shell) Setenv(name, value string) { s.env = append(s.env, name+"="+value) }

// Mirror returns the registry that the script's nodes pull from.
func (s *Shell) Mirror() *mirror.Mirror { return s.cluster.Mirror() }

// Close deletes the cluster, if the script has not.
func (s *Shell) Close() error {
	return errors.Join(s.cluster.Destroy(context.Background()), os.RemoveAll(s.scratch))
}

// archive lays the releases' manifests and charts out as GitHub serves a tag's source.
func (s *Shell) archive(ctx context.Context, site string, supplies artifact.Supplies) (err error) {
	pack := func(repository, tag, path, dir, chartVersion string) error {
		project := strings.TrimPrefix(repository, "https://github.com")
		file := filepath.Join(site, project, "archive/refs/tags", tag+".tar.gz")
		tree := filepath.Join(s.scratch, "tree")
		defer os.RemoveAll(tree)
		err := errors.Join(
			os.CopyFS(filepath.Join(tree, "top", path), os.DirFS(dir)),
			os.MkdirAll(filepath.Dir(file), 0o755),
			setVersion(filepath.Join(tree, "top", path), chartVersion),
		)
		if err != nil {
			return err
		}
		_, err = proc.Run(ctx, "tar", "-czf", file, "-C", tree, "top")
		return err
	}
	for _, release := range supplies.Releases {
		if release.Source != nil { // The script takes it from the clone.
			continue
		}
		if release.Chart != nil {
			repo := release.ChartRepo
			err = errors.Join(err, pack(repo.Git, repo.Ref, repo.Path, release.Chart.Dir, release.Chart.Version))
		}
		if release.Command != nil { // Helm's site has the program in a folder of an archive.
			file := filepath.Join(site, fmt.Sprintf("helm-v%s-linux-%s.tar.gz", release.Program, runtime.GOARCH))
			errFolder := os.MkdirAll(site, 0o755)
			top := filepath.Join(release.Executable, "../..")
			_, errPack := proc.Run(ctx, "tar", "-czf", file, "-C", top, "bin/helm")
			err = errors.Join(err, errFolder, errPack)
		}
		if from := release.Manifests; from != nil && !release.HasOurManifests() {
			err = errors.Join(err, pack(from.Git, "v"+release.Program, from.Path(), release.ManifestsDir, ""))
		}
	}
	return err
}

// setVersion gives a reduced chart the version that it stands in for, as kuberepro does when it loads one.
func setVersion(dir, version string) error {
	if version == "" {
		return nil
	}
	file := filepath.Join(dir, "Chart.yaml")
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text = regexp.MustCompile(`(?m)^version: .*`).ReplaceAll(text, []byte("version: "+version))
	return os.WriteFile(file, text, 0o644)
}
