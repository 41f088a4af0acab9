// Command bench times kuberepro against plain kind, kubectl and helm, in turn, on the same images and mirror.
// docs/measurements.md has the method. Run it through `make bench`, on an idle machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/kuberepro/kuberepro/e2e"
	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/run/session"
	"github.com/kuberepro/kuberepro/test/plain"
)

// bench is what every measure works with.
type bench struct {
	binary, tools, scratch string
	rounds                 int
	quick                  []plan.Item
	session                *session.Session
	table                  table
}

func main() {
	b := &bench{}
	flag.StringVar(&b.binary, "binary", "bin/kuberepro", "the command to time")
	flag.IntVar(&b.rounds, "rounds", 3, "how often each side runs")
	only := flag.String("only", "commands,match,create,dev,cell,tier,stock", "the measures to take")
	flag.Parse()
	log.SetFlags(log.Ltime)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, strings.Split(*only, ","))
	stop()
	if err := errors.Join(err, b.table.print(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	measures := map[string]func(context.Context) error{
		"commands": b.commands,
		"match":    b.match,
		"create":   b.create,
		"dev":      b.dev,
		"cell":     b.cell,
		"tier":     b.tier,
		"stock":    b.stock,
	}
	if i := slices.IndexFunc(names, func(name string) bool { return measures[name] == nil }); i >= 0 {
		return suggest.Unknown("measure", names[i], slices.Sorted(maps.Keys(measures)))
	}
	if b.rounds < 1 {
		return errors.New("there must be at least one round")
	}
	known, err := catalog.Load()
	if err != nil {
		return err
	}
	suite, err := e2e.Suite(known)
	if err != nil {
		return err
	}
	if b.quick, err = plan.Make(suite, known, plan.Selection{}); err != nil {
		return err
	}
	if b.tools, err = plain.Tools(ctx, "."); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "kuberepro-bench-"); err != nil {
		return err
	}
	options := session.Options{Source: session.Build, Charts: artifact.ChartsAuto}
	if b.session, err = session.Open(ctx, known, options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.session.Close()) }()
	for _, item := range b.quick { // to warm the caches
		log.Print("preparing ", item.Case)
		if _, err := b.session.Prepare(ctx, item, func(string) {}); err != nil {
			return err
		}
	}

	for _, name := range names {
		if err := measures[name](ctx); err != nil {
			return fmt.Errorf("%s: %w\nthe runs are in %s", name, err, b.scratch)
		}
	}
	return os.RemoveAll(b.scratch)
}

// inShell stages a cell's cluster for the plain tools, which is not timed, and returns what use measures.
func (b *bench) inShell(
	ctx context.Context, item plan.Item, use func(*plain.Shell) (float64, error),
) (seconds float64, err error) {
	job, err := b.session.Prepare(ctx, item, func(string) {})
	if err != nil {
		return 0, err
	}
	shell, err := plain.Stage(ctx, job, item.Definition.ClusterConfig(), b.tools)
	if err == nil {
		seconds, err = use(shell)
	}
	return seconds, errors.Join(err, shell.Close())
}
