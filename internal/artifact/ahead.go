package artifact

import (
	"context"
	"sync"

	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// WorkAhead compiles the pinned programs of the requests in order, while it downloads the modules of the later ones.
// This keeps the processors busy while Gather waits for a package registry. It ignores errors, because Gather will hit
// the same ones and report them.
func (s Supplier) WorkAhead(ctx context.Context, requests []Request, progress func(result.Cell, string)) {
	type job struct {
		cell   result.Cell
		module *build.Module
	}
	var jobs []job
	for _, r := range requests {
		if s.Official || !r.Project.IsCompiled() {
			continue
		}
		if _, err := s.kubernetesRelease(r.Cell.Kubernetes); err != nil {
			continue
		}
		var pinned []job
		for _, version := range r.Versions {
			if module, err := build.ReadPins(r.Project, version); err == nil {
				pinned = append(pinned, job{r.Cell, module})
			}
		}
		if len(pinned) == len(r.Versions) { // A cell with an unpinned version may never run.
			jobs = append(jobs, pinned...)
		}
	}

	var downloads sync.WaitGroup
	defer downloads.Wait()
	downloads.Go(func() {
		for _, j := range jobs {
			_ = s.Builder.Download(ctx, j.module)
		}
	})
	for _, j := range jobs {
		builder := s.Builder
		builder.Progress = func(doing string) { progress(j.cell, doing) }
		if _, _, err := builder.Compile(ctx, j.module); err != nil {
			return
		}
	}
}
