// Package officialnode builds a look-alike of kind's official node image, and serves it from a loopback registry.
//
// The look-alike is made by the recipe in the kind module that kuberepro is compiled with. Its entrypoint, units,
// containerd settings and manifests are read from that module when a test runs. Kubernetes' programs and images are
// those of source build, and a script stands in for kindnetd. Building it takes root and no container engine, and the
// result is kept in the cache.
package officialnode

import (
	"embed"
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/lock"
	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/run/session"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/test/upstream"
)

const (
	// Kubernetes is the version of the node that is always served.
	Kubernetes = "1.34.3"
	// BusyBox is an image that is always served.
	BusyBox = "docker.io/library/busybox:1"
)

//go:embed testdata
var testdata embed.FS

// Served says how a run reaches what is served.
type Served struct {
	// Env has the variables of a run with source registry. Every user can read the files that they name, except the
	// cache: it is a new one, since the user's own must never take a look-alike for an official image.
	Env []string
	// Lock is the text of a lock file that pins the look-alikes, in place of the official nodes' digests.
	Lock string
	// Digests has the digest of every image in the registry, by its official name.
	Digests map[string]string
}

// Serve publishes, until the test ends, what a run of the selected built-in cells downloads: a look-alike for each
// node image, and under their official names the images and manifests of source build. A selection that names neither
// cases nor a tier has no cells. Kubernetes' own images are only in the nodes, so a cluster that pulls one fails.
func Serve(t *testing.T, selection plan.Selection) Served {
	t.Helper()
	g := NewWithT(t)
	known, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	supplier, err := session.Supplier(known, session.Options{Source: session.Build, Charts: artifact.ChartsFallback})
	g.Expect(err).NotTo(HaveOccurred())
	supplier.Builder.Progress = func(doing string) { t.Log(doing) }

	requests := []artifact.Request{{Cell: result.Cell{Kubernetes: Kubernetes}, Images: []string{BusyBox}}}
	if selection.Tier != "" || len(selection.Cases) > 0 {
		items, err := plan.Make(suitetest.BuiltIn(t), known, selection)
		g.Expect(err).NotTo(HaveOccurred())
		for _, item := range items {
			requests = append(requests, artifact.Request{
				Cell: item.Cell, Project: item.Installs, Versions: item.Releases(), Images: item.Images(),
			})
		}
	}

	servers := upstream.Start(t)
	digests, nodes, released := map[string]string{}, lock.Pins{}, map[string]bool{}
	publish := func(official string, spec image.Spec) {
		if digests[official] == "" {
			digests[official] = servers.PushBuilt(official, spec)
		}
	}
	for _, request := range requests {
		release, err := known.FindKubernetes(request.Cell.Kubernetes)
		g.Expect(err).NotTo(HaveOccurred())
		if name := catalog.NodeImage(release.Version); nodes[name] == "" {
			node, err := build(t.Context(), supplier, release.Version)
			g.Expect(err).NotTo(HaveOccurred())
			publish(name, node)
			nodes[name] = digests[name]
		}

		supplies, err := supplier.Gather(t.Context(), request)
		g.Expect(err).NotTo(HaveOccurred())
		images, err := workloadImages(known, request, supplies)
		g.Expect(err).NotTo(HaveOccurred())
		for official, spec := range images {
			publish(official, spec)
		}
		for version, release := range supplies.Releases {
			dir := release.ManifestsDir
			if dir != "" && release.Own == nil && !release.HasOurManifests() && !released[dir] {
				released[dir] = true
				servers.ReleaseManifests(request.Project.Manifests, version, dir)
			}
		}
	}

	pins, err := json.Marshal(nodes)
	g.Expect(err).NotTo(HaveOccurred())
	return Served{
		Env:     append(servers.Environment(), "KUBEREPRO_SOURCE=registry", "KUBEREPRO_CACHE="+t.TempDir()),
		Lock:    `{"lockVersion": 1, "images": ` + string(pins) + "}\n",
		Digests: digests,
	}
}
