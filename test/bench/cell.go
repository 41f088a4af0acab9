package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/kuberepro/kuberepro/internal/base/proc"
)

// firstRelease had no control, no templates, and tried one fix at a time.
const firstRelease = "44a0766"

// cell times a cell with four fixes, against the same in the first release.
func (b *bench) cell(ctx context.Context) error {
	source, old := filepath.Join(b.scratch, firstRelease), filepath.Join(b.scratch, "kuberepro-"+firstRelease)
	const build = `mkdir "$1"; git archive "$0" | tar -x -C "$1"; go build -C "$1" -o "$2" ./cmd/kuberepro`
	if _, err := proc.Run(ctx, "sh", "-ec", build, firstRelease, source, old); err != nil {
		return err
	}
	cell := []string{"workflows-12980", "--tier=full", "--version=4.0.5", "--k8s=1.34.3", "--source=build"}
	run := func(binary string, cell ...string) (float64, error) {
		folder, err := os.MkdirTemp(b.scratch, "run-")
		if err != nil {
			return 0, err
		}
		return timed(func() error {
			_, err := proc.Run(ctx, append([]string{binary, "run", "--strict", "--out", folder}, cell...)...)
			return err
		})
	}
	if _, err := run(old, cell[0], "--source=build"); err != nil { // to warm its cache
		return err
	}
	measure := b.table.add("four fixes and their control, against "+firstRelease+" without one", "s", 0.7)
	for range b.rounds {
		ours, err := run(b.binary, cell...)
		if err != nil {
			return err
		}
		baseline, err := run(old, cell...)
		if err != nil {
			return err
		}
		measure.take(ours, baseline)
	}
	return nil
}
