package step

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// This file has what Install needs for a release that was built from a checkout.

// checkRunsSource refuses manifests whose pods would run other code than the version's, such as its last release.
func checkRunsSource(release artifact.Release, rendered string) error {
	if release.Source == nil || len(release.Source.Images) == 0 {
		return nil
	}
	var names []string
	for _, built := range release.Source.Images {
		names = append(names, built.Name)
	}
	if !image.Mentions(rendered, names) {
		named := slices.Compact(slices.Sorted(slices.Values(image.NamedIn(rendered))))
		return harness.OwnError{Err: fmt.Errorf(
			"%s was built, and nothing that was installed runs it; the manifests name %v. "+
				"Give the image the name that pods ask for", strings.Join(names, ", "), named)}
	}
	if release.Chart == nil || !release.Chart.Retag.All {
		return nil
	}
	for document := range strings.SplitSeq(rendered, "\n---") { // Helm does not let its hooks be changed.
		isTest := strings.Contains(strings.ReplaceAll(document, `"`, ""), "helm.sh/hook: test")
		if !isTest && release.Chart.Retag.Apply(document) != document {
			return harness.OwnError{Err: fmt.Errorf("a hook of version %s would run the image of the cell's version; "+
				"a chart with such a hook can be installed only in the cell's own version", release.Program)}
		}
	}
	return nil
}

// isOneOfSeveral reports whether the cell installs another version of a workspace's project too.
func isOneOfSeveral(env *harness.Env, release artifact.Release) bool {
	for _, other := range env.Releases {
		if release.Source != nil && other.Source != nil && other.Project == release.Project &&
			other.Program != release.Program {
			return true
		}
	}
	return false
}

const sourceFunction = `# source_of COMMIT FOLDER: copies a commit, or for "" the working tree, from $SOURCE.
source_of() {
  local top
  top=$(git -C "${SOURCE:?set it to the absolute path of a clone of the project}" rev-parse --show-toplevel)
  rm -rf "$2"
  if [[ -z $1 ]]; then
    cp -R "$top" "$2"
  else
    git clone --quiet --no-checkout "$top" "$2"
    git -C "$2" checkout --quiet "$1"
  fi
}`

const goImageFunction = `# go_image TAG PACKAGE BASE PATH USER: builds an image that has one Go program.
go_image() {
  mkdir -p go-image/tmp
  CGO_ENABLED=0 GOOS=linux go build -C "$2" -o "$PWD/go-image/program" .
  printf '%s\n' "FROM $3" "COPY --chmod=1777 tmp /tmp" "COPY program $4" "COPY program /usr/local/bin/${4##*/}" \
    "USER $5" "ENTRYPOINT [\"$4\"]" >go-image/Dockerfile
  "${ENGINE:-docker}" build --tag "$1" go-image
}`

const loadFunction = `# load_as BUILT NAME FILE: gives the nodes an image, under each tag of NAME that the file has.
# A pod with the imagePullPolicy Always would still get the registry's image.
load_as() {
  local ref refs
  refs=$(grep -oE '[[:alnum:]_./:-]+' "$3" | awk -v name="$2" '$0 == name || index($0, name ":") == 1' | sort -u)
  for ref in $refs; do
    "${ENGINE:-docker}" tag "$1" "$ref"
    "${ENGINE:-docker}" save "$ref" >image.tar
    kind load image-archive --name "$cluster" image.tar
  done
}`

func builtTag(i int) string { return fmt.Sprint("localhost/repro/built:", i) }

// scriptBuild has the script build a release's images, and returns the path of its chart or its manifests.
func scriptBuild(sh *script.Script, release artifact.Release) string {
	source, folder := release.Source, "source-"+release.Program
	sh.Use(sourceFunction)
	if source.Dirty || source.Commit == "" {
		sh.Run("echo", "This ran with changes that were not committed, so it takes the working tree as it is now.")
		sh.Run("source_of", "", folder)
	} else {
		sh.Run("source_of", source.Commit, folder)
	}
	workspace := "./" + path.Join(folder, source.Prefix) + "/"
	for i, own := range source.Images {
		scriptImage(sh, own, builtTag(i), workspace, release.Program)
	}
	return workspace + source.Path
}

func scriptImage(sh *script.Script, own catalog.OwnImage, tag, workspace, version string) {
	const engine = `"${ENGINE:-docker}" `
	switch {
	case own.Go != "":
		sh.Use(goImageFunction)
		sh.Run("go_image", tag, workspace+own.Go, cmp.Or(own.Base, "scratch"), own.ProgramPath(), own.UserOrDefault())
	case own.Dockerfile != "":
		sh.Line(engine + script.Join("build", "--tag", tag, "--file", workspace+own.Dockerfile, workspace+own.Context))
	case len(own.Command) > 0:
		call := script.Join(append([]string{"env", "IMAGE=" + own.Name, "VERSION=" + version}, own.Command...)...)
		sh.Line("rm -f image.tar")
		sh.Line(`(export IMAGE_ARCHIVE=$PWD/image.tar; cd ` + script.Join(workspace) + " && " + call + ") >printed")
		sh.Line("[[ -f image.tar ]] || mv printed image.tar")
		sh.Line(engine + `tag "$(` + engine + `load --quiet --input image.tar | sed 's/.*: //')" ` + tag)
	default:
		sh.ByHand("build " + own.Name + " from " + workspace + " beside $KUBECONFIG, and tag it " + tag)
	}
}

// scriptLoad puts the images that scriptBuild has made into the nodes. The command prints the manifests.
func scriptLoad(sh *script.Script, release artifact.Release, command ...string) {
	if len(release.Source.Images) == 0 {
		return
	}
	sh.Use(loadFunction)
	sh.Line(script.Join(command...) + " >rendered.yaml")
	for i, own := range release.Source.Images {
		sh.Run("load_as", builtTag(i), own.Name, "rendered.yaml")
	}
}

const renderFunction = `# render PATH: prints a file of manifests, a kustomization, or the YAML files of a folder.
render() {
  if [[ -f $1 ]]; then
    cat "$1"
  elif [[ -n $(find "$1" -maxdepth 1 -iname 'kustomization*') ]]; then
    kubectl kustomize "$1"
  else
    find "$1" -maxdepth 1 \( -name '*.y*ml' -o -name '*.json' \) | sort | while read -r file; do
      printf -- '---\n%s\n' "$(cat "$file")"
    done
  fi
}`

// scriptManifestsFromSource builds and loads a release that has manifests, and returns the folder of its Resources.
func scriptManifestsFromSource(sh *script.Script, release artifact.Release) (folder string) {
	built := scriptBuild(sh, release)
	if len(release.Manifests.Retag) > 0 { // It is a built-in project.
		var refs []string
		for _, name := range release.Manifests.Retag {
			refs = append(refs, name+":"+release.Manifests.ImageTag(release.Program))
		}
		scriptLoad(sh, release, append([]string{"echo"}, refs...)...)
		if release.HasOurManifests() {
			return scriptReleaseManifests(sh, release)
		}
		return built
	}
	folder = "manifests-" + release.Program
	file := path.Join(folder, release.Manifests.Resources[0])
	sh.Use(renderFunction)
	sh.Run("mkdir", "-p", folder)
	sh.Line(script.Join("render", built) + " >" + script.Join(file))
	scriptLoad(sh, release, "cat", file)
	return folder
}
