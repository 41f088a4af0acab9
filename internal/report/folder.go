// Package report reads, merges and renders results. It knows nothing of clusters or cases.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/kuberepro/kuberepro/internal/matrix"
	"github.com/kuberepro/kuberepro/internal/model"
)

// What a run folder holds.
const (
	ResultsFile = "results.json"
	MatrixFile  = "matrix.md"
	SVGFile     = "matrix.svg"
	PageFile    = "index.html"
	JUnitFile   = "junit.xml"
	CellsDir    = "cells"
)

// Folder is a run folder.
type Folder string

// Vacant refuses a folder in which a run would overwrite something.
func (f Folder) Vacant() error {
	for _, name := range []string{ResultsFile, MatrixFile, SVGFile, PageFile, JUnitFile, CellsDir} {
		if _, err := os.Lstat(filepath.Join(string(f), name)); err == nil {
			return fmt.Errorf("%s already has %s, and a run overwrites nothing; choose another folder", f, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s cannot be a run folder: %w", f, errors.Unwrap(err))
		}
	}
	return nil
}

// Comparison is how results differ from those of an earlier run.
type Comparison struct{ Changes []string }

// view is what every rendering starts from.
type view struct {
	Runs    []model.Run
	Totals  totals
	Cases   []*matrix.Case
	Against *Comparison
}

// Render gives the files of a run folder. The comparison may be nil.
func Render(results model.Results, against *Comparison) (map[string][]byte, error) {
	v := view{results.Runs, count(matrix.Counted(results.Cells)), matrix.Cases(results.Cells), against}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	errJSON := encoder.Encode(results)
	junit, errJUnit := v.junit()
	return map[string][]byte{ResultsFile: data.Bytes(), MatrixFile: v.markdown(), SVGFile: v.svg(), PageFile: v.page(), JUnitFile: junit},
		errors.Join(errJSON, errJUnit)
}

// Write writes results.json and the reports.
func (f Folder) Write(results model.Results, against *Comparison) error {
	files, err := Render(results, against)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, replace(filepath.Join(string(f), name), files[name]))
	}
	return err
}

// replace writes a file whole or not at all.
func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
