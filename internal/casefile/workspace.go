package casefile

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// WorkspaceFile names a repository's projects and its folders of cases.
const WorkspaceFile = "kuberepro.yaml"

// Workspace is a kuberepro.yaml. Reading one runs none of its commands.
type Workspace struct {
	Dir    string // absolute
	Source []byte
	Cases  []string // folders, from Dir on
	Faults Faults

	projects []*catalog.Project
}

// FindWorkspace looks for a workspace in a folder and in those above it. It returns nil if there is none.
func FindWorkspace(from string, builtIn *catalog.Catalog) *Workspace {
	dir, err := filepath.Abs(from)
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, WorkspaceFile)); err == nil {
			return openWorkspace(dir, builtIn)
		} else if dir == filepath.Dir(dir) {
			break
		}
	}
	return nil
}

func openWorkspace(dir string, builtIn *catalog.Catalog) *Workspace {
	files := newFiles(os.DirFS(dir))
	w := &Workspace{Dir: dir}
	if err := files.read(WorkspaceFile, maxCaseSize); err != nil {
		w.Faults.addInFile(WorkspaceFile, err)
	} else {
		w = parseWorkspace(dir, files.source[WorkspaceFile], files.folder, builtIn)
	}
	for i := range w.Faults {
		w.Faults[i].File = WorkspaceFile
	}
	w.Faults = w.Faults.in(w.Shown("."))
	return w
}

// ProjectNames lists the workspace's projects.
func (w *Workspace) ProjectNames() (names []string) {
	for _, project := range w.projects {
		names = append(names, project.Name)
	}
	return names
}

// Shown returns a path of the workspace as seen from the current folder.
func (w *Workspace) Shown(name string) string {
	whole := filepath.Join(w.Dir, name)
	here, _ := os.Getwd()
	relative, _ := filepath.Rel(here, whole)
	return cmp.Or(relative, whole)
}

// workspaceLoader reads a workspace with the help of a case's loader, whose projects have the same forms.
type workspaceLoader struct {
	loader
	*Workspace
	folder fs.FS // nil if the paths need not exist
}

func parseWorkspace(dir string, source []byte, folder fs.FS, builtIn *catalog.Catalog) *Workspace {
	w := &Workspace{Dir: dir, Source: source}
	l := &workspaceLoader{loader: loader{known: builtIn, files: newFiles(nil)}, Workspace: w, folder: folder}
	root, err := workspaceRoot(source)
	if err != nil {
		w.Faults.addInFile(WorkspaceFile, err)
		return w
	}
	var doc workspaceDocument
	l.faults.decode(root, reflect.ValueOf(&doc).Elem(), "the workspace", "")
	for _, cases := range doc.Cases {
		if cases.Value != "" {
			w.Cases = append(w.Cases, l.existing(cases.line, cases.Value))
		}
	}
	for _, p := range doc.Projects {
		if slices.ContainsFunc(w.projects, func(other *catalog.Project) bool { return other.Name == p.Name }) {
			l.faults.add(p.of("name"), "another project has the name %s", p.Name)
		} else if len(p.unread) == 0 && p.Name != "" {
			w.projects = append(w.projects, l.workspaceProject(p))
		}
	}
	w.Faults = l.faults
	return w
}

func workspaceRoot(source []byte) (*yaml.Node, error) {
	text, err := textfile.Decode(source)
	if err != nil {
		return nil, err
	}
	return onlyDocument(text, "`kuberepro init` writes one", "a workspace is one document")
}

// existing cleans a path of the workspace, and reports one that is not there.
func (l *workspaceLoader) existing(line int, name string) string {
	if !filepath.IsLocal(name) {
		l.faults.add(line, "%q is not within the workspace's folder, at which its paths start", name)
		return ""
	}
	name = l.local(line, name)
	if l.folder != nil && name != "" {
		_, err := casefs.Stat(l.folder, name)
		l.faults.addError(line, err)
	}
	return name
}

func (l *workspaceLoader) workspaceProject(p workspaceProject) *catalog.Project {
	if builtIn := l.known.Projects[p.Name]; builtIn != nil && p.Chart == nil && p.Manifests == "" {
		l.refuseKeys(p.place, "a built-in project", "namespace", "images")
		project, err := withCheckout(builtIn, l.Dir)
		l.faults.addError(p.line, err)
		return project
	}
	own := catalog.Own{Address: p.Manifests}
	if p.Chart != nil {
		own = catalog.Own{Address: p.Chart.Path, IsChart: true}
	}
	project := &catalog.Project{Name: p.Name, Title: p.Name}
	switch isRemote := own.IsURL() || p.Chart != nil && p.Chart.Git+p.Chart.Repository != ""; {
	case p.Name == catalog.Helm: // Steps run it. Any other built-in project gives way to the workspace's.
		l.faults.add(p.of("name"), "%s is a built-in project; write only its name, or give yours another", p.Name)
	case harness.Slug(p.Name) != p.Name:
		l.faults.add(p.of("name"), "the name %q must be lower-case words joined by hyphens", p.Name)
	case p.Chart != nil && p.Manifests != "":
		l.faults.add(p.of("manifests"), "a project has a chart or manifests, not both")
	case isRemote:
		l.refuseKeys(p.place, "a project whose files are not in the workspace", "images")
		project = l.findProject(p.asInCase(), nil)
	case own.Address == "":
		l.faults.add(p.line, "the project %s needs a chart or manifests", p.Name)
	default:
		l.inRepository(project, own, p)
	}
	project.Namespace = cmp.Or(p.Namespace, p.Name)
	return project
}

// inRepository completes a project whose versions are built from the workspace's repository.
func (l *workspaceLoader) inRepository(project *catalog.Project, own catalog.Own, p workspaceProject) {
	line, before := max(p.keys["chart"], p.keys["manifests"]), len(l.faults)
	own.Address = l.existing(line, own.Address)
	if own.IsChart && l.folder != nil && len(l.faults) == before {
		l.faults.addError(line, casefs.ValidateChart(l.folder, own.Address))
	}
	if !own.IsChart {
		project.Manifests = &catalog.Manifests{Namespace: cmp.Or(p.Namespace, p.Name)}
	}
	project.Own, project.Checkout = &own, newCheckout(l.Dir, own.Address)
	for _, entry := range p.Images {
		if len(entry.unread) > 0 || entry.Name == "" {
			continue
		}
		built := l.ownImage(entry)
		if image.Matches(project.ImageNames(), built.Name) {
			l.faults.add(entry.of("name"), "another image has the name %s", built.Name)
		}
		project.Images = append(project.Images, built)
	}
}

func (l *workspaceLoader) ownImage(e ownImage) catalog.OwnImage {
	own := catalog.OwnImage{Name: image.Untagged(e.Name), Path: e.Path, Base: e.Base, User: e.User}
	for key, ref := range map[string]string{"name": own.Name, "base": e.Base} {
		if ref != "" && !image.Valid(ref) {
			l.faults.add(e.of(key), "%q is not the name of an image", ref)
		}
	}
	switch {
	case e.Go != "":
		l.refuseKeys(e.place, "go", "context")
		if own.Go = l.existing(e.of("go"), e.Go); path.Ext(own.Go) == ".go" { // as `go run` takes it
			own.Go = path.Dir(own.Go)
		}
		if e.Path != "" && (!path.IsAbs(e.Path) || strings.HasSuffix(e.Path, "/")) {
			l.faults.add(e.of("path"), "path must be a file's whole path in the image, such as /manager")
		}
	case e.Dockerfile != "":
		l.refuseKeys(e.place, "dockerfile", "path", "base", "user")
		own.Dockerfile = l.existing(e.of("dockerfile"), e.Dockerfile)
		own.Context = l.existing(e.of("context"), cmp.Or(e.Context, "."))
	default:
		l.refuseKeys(e.place, "command", "path", "base", "user", "context")
		if own.Command = e.Command; len(e.Command) == 1 {
			own.Command = []string{"sh", "-ec", e.Command[0]}
		}
	}
	return own
}
