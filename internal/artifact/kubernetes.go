package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"runtime"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// kubernetesRelease is how source build gets the programs of one Kubernetes version.
type kubernetesRelease struct {
	catalog.Distribution
	version  string
	packages []string         // of conda-forge
	project  *catalog.Project // to compile, if conda-forge lacks the release
}

func (s Supplier) kubernetesRelease(version string) (kubernetesRelease, error) {
	listed, err := s.Catalog.FindKubernetes(version)
	if err != nil {
		return kubernetesRelease{}, err
	}
	if !s.Catalog.CanBuildOn(runtime.GOOS, runtime.GOARCH) {
		reason := fmt.Sprintf("source build makes no clusters on %s/%s, so Kubernetes %s needs source registry",
			runtime.GOOS, runtime.GOARCH, version)
		return kubernetesRelease{}, UnavailableError{reason}
	}
	release := kubernetesRelease{Distribution: s.Catalog.Images.Packaged, version: listed.Version}
	if conda := listed.Conda[runtime.GOARCH]; conda != "" {
		for _, part := range []string{"client", "node", "server"} {
			release.packages = append(release.packages, fmt.Sprintf("kubernetes-%s=%s=%s", part, listed.Version, conda))
		}
		return release, nil
	}
	release.Distribution = s.Catalog.Images.Compiled
	release.project = &catalog.Project{
		Name:  "kubernetes",
		Title: "Kubernetes",
		Files: clusters.FS,
		Build: &catalog.GoBuild{VersionStamp: release.VersionStamp, Inline: true},
	}
	return release, nil
}

// kubernetesCost is the part of Cost that is for compiling Kubernetes.
func (s Supplier) kubernetesCost(version string) int {
	release, err := s.kubernetesRelease(version)
	if err != nil || release.project == nil || s.OwnNode != nil {
		return 0
	}
	module, err := build.ReadPins(release.project, release.version)
	if err != nil {
		return unresolvedCost
	}
	return s.Builder.Cost(module)
}

// kubernetesPrograms downloads or compiles the programs of a cluster.
func (s Supplier) kubernetesPrograms(ctx context.Context, release kubernetesRelease) (build.Programs, error) {
	if release.project == nil {
		return s.Builder.Conda(ctx, "Kubernetes "+release.version, release.packages...)
	}
	module, err := build.ReadPins(release.project, release.version)
	pinned := !errors.Is(err, fs.ErrNotExist)
	if !pinned {
		if module, err = s.Builder.Pin(ctx, release.project, release.version); err != nil {
			reason := fmt.Sprintf("conda-forge lacks Kubernetes %s, and %v", release.version, err)
			return nil, cmp.Or(context.Cause(ctx), unavailableModule(reason))
		}
	}
	if err != nil {
		return nil, err
	}
	programs, _, err := s.compile(ctx, module, "Kubernetes "+release.version, pinned)
	return programs, err
}

var coreDNSImage = regexp.MustCompile(`/coredns:v(\S+)`)

// coreDNSVersion asks kubeadm which CoreDNS it installs.
func coreDNSVersion(ctx context.Context, kubeadm build.Program, kubernetes string) (string, error) {
	images, err := proc.Run(ctx, kubeadm.Path, "config", "images", "list", "--kubernetes-version=v"+kubernetes)
	match := coreDNSImage.FindStringSubmatch(images)
	if match == nil {
		return "", cmp.Or(err, fmt.Errorf("kubeadm %s lists no image of CoreDNS", kubernetes))
	}
	return match[1], nil
}
