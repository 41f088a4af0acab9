package cache

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Entry is an entry as List shows it.
type Entry struct {
	Name, Kind, Label string
	Bytes             int64
	LastUsed          time.Time
}

// List returns the entries, sorted by kind and label. An entry without a readable index has the kind "damaged".
func (c *Cache) List() ([]Entry, error) {
	folders, err := os.ReadDir(filepath.Join(c.root, entriesDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []Entry
	for _, folder := range folders {
		path := filepath.Join(c.root, entriesDir, folder.Name())
		entry := Entry{Name: folder.Name(), Kind: "damaged", Label: folder.Name()}
		idx, errIndex := readIndex(path)
		if info, err := os.Stat(filepath.Join(path, indexFile)); errIndex == nil && err == nil {
			entry.Kind, entry.Label, entry.LastUsed = idx.Kind, idx.Label, info.ModTime()
			for _, size := range idx.Sizes {
				entry.Bytes += size
			}
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Label, b.Label))
	})
	return entries, nil
}

// ErrInUse is returned by Exclusively and Prune while a run is using the cache.
var ErrInUse = errors.New("a run is using the cache; prune it when that has ended")

// Exclusively calls do while no run can use the cache.
func (c *Cache) Exclusively(do func() error) error {
	lock, err := c.lock("use")
	if err != nil {
		return err
	}
	if locked, err := lock.TryLock(); err != nil || !locked {
		return cmp.Or(err, ErrInUse)
	}
	defer lock.Close()
	return do()
}

// GoCaches returns the folder of the modules and compiled packages that the builds of releases share. It is several
// times the size of the programs, and of little use once they are in the cache.
func (c *Cache) GoCaches() string { return filepath.Join(c.root, partialDir, "go") }

// DropGoCaches removes that folder, unless a run is using the cache.
func (c *Cache) DropGoCaches() error {
	if err := c.Exclusively(func() error { return os.RemoveAll(c.GoCaches()) }); !errors.Is(err, ErrInUse) {
		return err
	}
	return nil
}

// Prune removes what interrupted builds left, and the entries that unwanted selects.
func (c *Cache) Prune(unwanted func(Entry) bool) (removed []Entry, err error) {
	err = c.Exclusively(func() (err error) {
		removed, err = c.prune(unwanted)
		return err
	})
	return removed, err
}

func (c *Cache) prune(unwanted func(Entry) bool) (removed []Entry, err error) {
	entries, err := c.List()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !unwanted(entry) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(c.root, entriesDir, entry.Name)); err != nil {
			return removed, err
		}
		removed = append(removed, entry)
	}
	return removed, os.RemoveAll(filepath.Join(c.root, partialDir))
}
