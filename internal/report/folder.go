// Package report renders results. It imports nothing of ours but the model.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kuberepro/kuberepro/internal/model"
)

// What a run folder holds.
const (
	ResultsFile = "results.json"
	MatrixFile  = "matrix.md"
	CellsDir    = "cells"
	cellFile    = "result.json"
)

// Folder is a run folder.
type Folder string

// Vacant refuses a folder in which a run would overwrite something.
func (f Folder) Vacant() error {
	for _, name := range []string{ResultsFile, MatrixFile, CellsDir} {
		if _, err := os.Lstat(filepath.Join(string(f), name)); err == nil {
			return fmt.Errorf("%s already has %s, and a run overwrites nothing; choose another folder", f, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s cannot be a run folder: %w", f, errors.Unwrap(err))
		}
	}
	return nil
}

// Write writes results.json and the reports.
func (f Folder) Write(results model.Results) error {
	if err := writeJSON(filepath.Join(string(f), ResultsFile), results); err != nil {
		return err
	}
	return replace(filepath.Join(string(f), MatrixFile), []byte(Markdown(results)))
}

// WriteCell puts a cell's result in its bundle, if it has one.
func (f Folder) WriteCell(result model.Result) error {
	if result.Evidence == "" {
		return nil
	}
	return writeJSON(filepath.Join(string(f), result.Evidence, cellFile), result)
}

func writeJSON[T model.Result | model.Results](path string, value T) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return replace(path, data.Bytes())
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
