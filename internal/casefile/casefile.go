// Package casefile reads a case folder into the model that cases in Go have. It reports what is wrong with the YAML
// and the folder itself, and gives the problems that package harness finds in the case their files and lines.
package casefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/internal/harness/yamlfile"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// FileName is the file that makes a folder a case.
const FileName = casefs.CaseFile

// Loaded is a case folder. Unless its faults are fatal, the case is valid.
type Loaded struct {
	Case   harness.Case
	Faults Faults
}

// Open reads a folder, which may be named by its case.yaml. Nothing outside it is read, not even through a link.
func Open(dir string, known *catalog.Catalog) Loaded {
	if filepath.Base(dir) == FileName {
		dir = filepath.Dir(dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		message := fmt.Sprintf("it is not a case folder: %v", errors.Unwrap(err))
		return Loaded{Faults: Faults{{File: dir, Message: message}}}
	}
	defer root.Close()
	loaded := Load(root.FS(), known)
	loaded.Faults = loaded.Faults.in(dir)
	return loaded
}

// Reload returns the same case again from a folder's Source.
func Reload(source map[string][]byte, known *catalog.Catalog) Loaded {
	folder := fstest.MapFS{}
	for name, data := range source {
		folder[name] = &fstest.MapFile{Data: data}
	}
	return Load(folder, known)
}

type loader struct {
	known  *catalog.Catalog
	files  *files
	faults Faults
	lines  map[harness.Path]int

	project        *catalog.Project
	projectFailed  bool   // project is only a placeholder
	ownNamespace   string // of a project that the folder defines
	kindConfigFile string
	supplied       []string // the images that need no warning, or have had one
}

// Load reads a folder.
func Load(folder fs.FS, known *catalog.Catalog) Loaded { return loadCase(folder, known, true) }

// loadCase finds only the faults of the YAML and the folder, unless it is to validate the case too.
func loadCase(folder fs.FS, known *catalog.Catalog, validate bool) Loaded {
	l := &loader{known: known, files: newFiles(folder), lines: map[harness.Path]int{}}
	doc, root, err := l.document()
	if err != nil {
		l.faults.addInFile(FileName, err)
		return Loaded{Faults: l.faults}
	}
	c := harness.Case{Case: l.convert(doc), Folder: &harness.Folder{Source: l.files.source}}.WithDefaults(known)
	if l.project != nil && known.Projects[l.project.Name] != l.project {
		c.Folder.Project = l.project
	}
	if validate {
		c.Folder.Untouched = isUntouched(root)
		l.addProblems(c.Problems(known.With(l.project)))
	}
	return Loaded{Case: c, Faults: l.faults.in("")}
}

func (l *loader) document() (doc document, root *yaml.Node, err error) {
	if err := l.files.read(FileName, maxCaseSize); err != nil {
		return doc, nil, err
	}
	text, err := l.files.text(FileName)
	if err != nil {
		return doc, nil, err
	}
	root, err = onlyDocument(text, "`kuberepro new NAME` writes one to start from",
		"a folder has one case, and manifests go in files of their own")
	if err != nil {
		return doc, nil, err
	}
	l.faults.decode(root, reflect.ValueOf(&doc).Elem(), "the case", "")
	return doc, root, nil
}

// onlyDocument parses a file of ours. The advice is for one that has no document, and for one that has several.
func onlyDocument(text, ifEmpty, ifSeveral string) (*yaml.Node, error) {
	documents, err := yamlfile.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, errors.New("it is empty; " + ifEmpty)
	case len(documents) > 1:
		return nil, fmt.Errorf("line %d: a second document; %s", documents[1].Line, ifSeveral)
	case yamlfile.At(documents[0], "apiVersion") == nil && yamlfile.Misread(documents[0]) != nil:
		return nil, yamlfile.Misread(documents[0])
	default:
		return documents[0], nil
	}
}
