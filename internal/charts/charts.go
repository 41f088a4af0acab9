// Package charts keeps upstream Helm charts in the cache, each checked against its digest if one is pinned.
package charts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kuberepro/kuberepro/internal/cache"
	"github.com/kuberepro/kuberepro/internal/catalog"
	"github.com/kuberepro/kuberepro/internal/helm"
	"github.com/kuberepro/kuberepro/internal/proc"
)

// CacheKind is the kind of a chart's cache entry.
const CacheKind = "chart"

// Store is the charts of one project.
type Store struct {
	Cache   *cache.Cache
	Project *catalog.Project
}

func (s Store) key(chart catalog.Chart) cache.Key {
	key := cache.Key{Kind: CacheKind, Label: fmt.Sprintf("%s chart %s", s.Project.Title, chart.Version), Inputs: []string{chart.Digest}}
	if chart.Digest == "" {
		key.Inputs = []string{fmt.Sprint(s.Project.Upstream(chart))}
	}
	return key
}

// Find gives the folder of a chart that has been imported.
func (s Store) Find(chart catalog.Chart) (dir string, ok bool) { return s.Cache.Lookup(s.key(chart)) }

// Import copies a chart into the cache and gives its folder there. It takes it from a git URL, a
// local git repository or the chart's own folder; if from is empty, from upstream's repository.
func (s Store) Import(ctx context.Context, chart catalog.Chart, from string) (string, error) {
	upstream := s.Project.Upstream(chart)
	if from != "" {
		upstream.Git = from
	}
	return s.Cache.Ensure(ctx, s.key(chart), func(dir, scratch string) error {
		source, err := locate(ctx, upstream, scratch)
		if err != nil {
			return err
		}
		if chart.Digest == "" { // so nothing vouches for it, and Helm follows links
			if err := refuseLinks(source, scratch); err != nil {
				return err
			}
		}
		contents, err := helm.Chart{Dir: source}.Read()
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", upstream.Git, err)
		case contents.Version != chart.Version:
			return fmt.Errorf("%s holds version %s of the chart", upstream.Git, contents.Version)
		case chart.Digest != "" && contents.Digest != chart.Digest:
			return fmt.Errorf("the chart in %s is not the one that upstream released: its digest is %s, not %s", upstream.Git, contents.Digest, chart.Digest)
		}
		for name, data := range contents.Files {
			file := filepath.Join(dir, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644))
		}
		return err
	})
}

// locate gives a folder with the chart, checking it out into scratch if it is in git.
func locate(ctx context.Context, repo catalog.ChartRepo, scratch string) (string, error) {
	if _, err := os.Stat(repo.Git); err == nil {
		if exists(repo.Git, "Chart.yaml") && !exists(repo.Git, ".git") {
			return repo.Git, nil
		}
		if repo.Git, err = filepath.Abs(repo.Git); err != nil {
			return "", err
		}
	}
	pathspec := filepath.Join(".", repo.Path)
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", repo.Git, repo.Ref},
		{"-c", "core.autocrlf=false", "checkout", "--quiet", "FETCH_HEAD", "--", pathspec},
	} {
		git := proc.Cmd{Args: append([]string{"git"}, args...), Dir: scratch, Env: []string{
			"GIT_DIR=" + filepath.Join(scratch, "git"), "GIT_WORK_TREE=" + filepath.Join(scratch, "tree"),
			"GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1",
		}}
		if err := os.MkdirAll(filepath.Join(scratch, "tree"), 0o755); err != nil {
			return "", err
		}
		if _, err := git.Run(ctx); err != nil {
			return "", fmt.Errorf("cannot read %s from %s: %s", repo.Ref, repo.Git, proc.Complaint(err))
		}
	}
	return filepath.Join(scratch, "tree", pathspec), nil
}

// refuseLinks refuses a checkout that has a symbolic link in the chart, or on the way to it.
func refuseLinks(chart, scratch string) error {
	if strings.HasPrefix(chart, scratch) {
		chart = filepath.Join(scratch, "tree")
	}
	return filepath.WalkDir(chart, func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type()&fs.ModeSymlink != 0 {
			return fmt.Errorf("the chart has the symbolic link %s", filepath.Base(name))
		}
		return err
	})
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
