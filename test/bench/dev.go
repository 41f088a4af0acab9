package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// dev times the example workspace's case from an edit to the next verdict, less its hold, against a fresh run.
func (b *bench) dev(ctx context.Context) (err error) {
	dir := filepath.Join(b.scratch, "shop")
	const copyExample = `cp -R examples/shop "$0"; cd "$0"; rm -r go.work go.work.sum repro smoke; git init --quiet`
	if _, err := proc.Run(ctx, "sh", "-ec", copyExample, dir); err != nil {
		return err
	}
	binary, err := filepath.Abs(b.binary)
	if err != nil {
		return err
	}
	fresh := func() error {
		_, err := proc.Cmd{Dir: dir, Args: []string{binary, "run", "miscount", "--source=build", "--strict"}}.Run(ctx)
		return err
	}
	var baseline samples
	for range b.rounds + 1 { // The first builds the operator.
		seconds, err := timed(fresh)
		if err != nil {
			return err
		}
		baseline = append(baseline, seconds)
	}

	cmd := exec.CommandContext(ctx, binary, "dev", "miscount", "--source=build")
	pipe, err := cmd.StdoutPipe()
	cmd.Dir, cmd.Stderr, cmd.Cancel = dir, cmd.Stdout, func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := errors.Join(err, cmd.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cmd.Cancel(), cmd.Wait()) }()
	lines := bufio.NewScanner(pipe)
	if err := readUntil(lines, "waiting for an edit"); err != nil {
		return err
	}

	hold := scenario.Timing{}.WithDefaults().Hold.Seconds()
	for _, edit := range []struct{ name, below, line string }{
		{"checks", "healthy:\n", "  - object: {kind: Shelf, namespace: shop, name: fruit}\n"},
		{"steps", "setup:\n", "  - kubectl: [get, namespaces]\n"},
	} {
		measure := b.table.add("dev, from an edit of the "+edit.name+" to the verdict, less the hold", "s", 0.25)
		for _, fresh := range baseline[1:] {
			seconds, err := timed(func() error {
				err := insert(filepath.Join(dir, "test/repro/miscount/case.yaml"), edit.below, edit.line)
				return errors.Join(err, readUntil(lines, "verdict: not-affected"))
			})
			if err := errors.Join(err, readUntil(lines, "waiting for an edit")); err != nil {
				return err
			}
			measure.take(seconds-hold, fresh)
		}
	}
	return nil
}

func insert(file, below, line string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(strings.Replace(string(text), below, below+line, 1)), 0o644)
}

// readUntil fails if dev ends or goes idle before it has printed the text.
func readUntil(lines *bufio.Scanner, text string) error {
	var read string
	for lines.Scan() {
		if read += lines.Text() + "\n"; strings.Contains(lines.Text(), text) {
			return nil
		} else if strings.HasPrefix(lines.Text(), "waiting for an edit") {
			break
		}
	}
	return fmt.Errorf("dev did not print %q:\n%s", text, proc.Tail(read, 20))
}
