package step

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
)

// scriptReleaseManifests has the script download or write a known project's manifests, and returns their folder.
func scriptReleaseManifests(sh *script.Script, release artifact.Release) (folder string) {
	if !release.HasOurManifests() {
		return path.Join(scriptFetch(sh, release.Manifests.Git, "v"+release.Program), release.Manifests.Path())
	}
	folder = "manifests-" + release.Program
	for _, resource := range release.Manifests.Resources {
		text, _ := os.ReadFile(filepath.Join(release.ManifestsDir, resource)) // The run has applied it.
		sh.FileAt(path.Join(folder, resource), string(text))
	}
	return folder
}

const fetchFunction = `# fetch OWNER/REPOSITORY TAG FOLDER: unpacks a release's source.
fetch() {
  [[ -d $3 ]] && return
  mkdir "$3"
  curl -fsSL "${GITHUB:-https://github.com}/$1/archive/refs/tags/$2.tar.gz" | tar -xz --strip-components=1 -C "$3"
}`

// scriptFetch makes the script download a tag from GitHub, and returns the folder that it is unpacked in.
func scriptFetch(sh *script.Script, repository, tag string) string {
	repository = strings.TrimPrefix(repository, "https://github.com/")
	folder := path.Base(repository) + "-" + path.Base(tag)
	if sh.Pasted {
		sh.Line(script.Join("mkdir", "-p", folder))
		archive := "https://github.com/" + repository + "/archive/refs/tags/" + tag + ".tar.gz"
		sh.Line(script.Join("curl", "-fsSL", archive) + " | " +
			script.Join("tar", "-xz", "--strip-components=1", "-C", folder))
		return folder
	}
	sh.Use(fetchFunction)
	sh.Run("fetch", repository, tag, folder)
	return folder
}
