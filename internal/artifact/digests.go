package artifact

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"

	"github.com/kuberepro/kuberepro/internal/artifact/lock"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// digestDownloads records the digest of each release that came from upstream, and checks it against the lock file.
func digestDownloads(releases map[string]Release, project *catalog.Project, locked lock.Pins) (err error) {
	for version, release := range releases {
		var what, digest string
		switch own := release.Own; {
		case own != nil && !(catalog.Own{Address: own.Address}).IsURL(), release.HasOurManifests():
			continue
		case release.Chart != nil && release.Chart.Version == "": // A reduced chart has a Version.
			if release.ChartDigest == "" {
				contents, err := release.Chart.Read()
				if err != nil {
					return err
				}
				release.ChartDigest = contents.Digest
			}
			what, digest = "chart", release.ChartDigest
		case release.ManifestsDir != "":
			if release.ManifestsDigest, err = digestOf(os.DirFS(release.ManifestsDir)); err != nil {
				return err
			}
			what, digest = "manifests", release.ManifestsDigest
		default:
			continue
		}
		releases[version] = release
		key := fmt.Sprintf("%s %s %s", project.Name, version, what)
		if pinned := locked.Pin(key, digest); pinned != digest {
			return fmt.Errorf("%s: upstream has changed it from the locked %s to %s; "+
				"to accept the change, remove its line from the lock file", key, pinned, digest)
		}
	}
	return nil
}

func digestOf(files fs.FS) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		fmt.Fprintf(hash, "%x  %s\n", sha256.Sum256(data), name)
		return err
	})
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), err
}
