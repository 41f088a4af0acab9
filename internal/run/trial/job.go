package trial

import (
	"context"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/run/session"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Job is what a cell runs with. It is plain data, so that it can be sent to a worker.
type Job struct {
	session.Prepared

	Run         string      `json:"run"`
	ToolVersion string      `json:"toolVersion"`
	Secrets     redact.Seed `json:"secrets"`
	Bundle      string      `json:"bundle"` // the folder for its evidence
	Keep        Keep        `json:"keep"`
	// Ahead lets the cell create its next cluster while it still uses the current one.
	Ahead bool `json:"ahead"`
	// Lanes is how many of its later clusters may be tried on beside the first, each with its control.
	Lanes int `json:"lanes"`
	// Reused says that Hooks.NewCluster hands out a cluster that has been used. No evidence is collected from it.
	Reused bool `json:"-"`
}

// Hooks connects a trial to whatever runs it. Each may be nil.
type Hooks struct {
	// Progress is told of each stage, on the goroutine that called the trial.
	Progress func(doing string)
	// Turn waits until the cell may create a cluster. Clusters that boot together only slow each other down.
	Turn func(ctx context.Context) (done func(), err error)
	// Kept is told of each cluster that outlives the cell.
	Kept func(Kept)
	// Waiting is told again and again what a step or a watch is waiting for.
	Waiting func(text string)
	// Answers gets the answer of every check, after each round of a watch.
	Answers func([]result.CheckResult)
	// Abandon is asked before each round of a watch whether that should end without a decision.
	Abandon func() bool
	// NewCluster replaces the provider of new clusters.
	NewCluster func(cluster.Spec) cluster.Provider
}

func (h Hooks) withDefaults() Hooks {
	if h.Progress == nil {
		h.Progress = func(string) {}
	}
	if h.Turn == nil {
		h.Turn = func(context.Context) (func(), error) { return func() {}, nil }
	}
	if h.Waiting == nil {
		h.Waiting = func(string) {}
	}
	if h.Abandon == nil {
		h.Abandon = func() bool { return false }
	}
	if h.Kept == nil {
		h.Kept = func(Kept) {}
	}
	if h.NewCluster == nil {
		h.NewCluster = func(spec cluster.Spec) cluster.Provider { return cluster.New(spec) }
	}
	return h
}
