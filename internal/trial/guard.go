package trial

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/kuberepro/kuberepro/internal/scenario"
)

const guardTimeout = 30 * time.Second

// patrol ends the cluster's work as soon as an image cannot be pulled, and not at some wait's timeout.
func (s *site) patrol() {
	for scenario.Pause(s.ctx) == nil {
		_ = s.checkPulls(s.ctx) // an API server that does not answer is for sound to report
	}
}

func (s *site) checkPulls(ctx context.Context) error {
	failures, err := s.env.Cluster.Kube.PullFailures(ctx)
	for _, failure := range failures {
		if !s.env.Mirror.Limited(failure.Image) { // or else the case asked for it
			s.fail(fmt.Errorf("pod %s cannot have the image %s: %s", failure.Pod, failure.Image, failure.Message))
		}
	}
	return err
}

// sound must pass before a decision counts: a broken cluster shows many a symptom.
func (s *site) sound() error {
	ctx, cancel := context.WithTimeout(s.ctx, guardTimeout)
	defer cancel()
	_, err := s.env.Cluster.Kube.ReadyNodes(ctx)
	if err = cmp.Or(err, s.checkPulls(ctx)); err != nil {
		err = fmt.Errorf("the cluster is not sound: %w", err)
	}
	return cmp.Or(context.Cause(s.ctx), err)
}

// noteWorkloads remembers the workloads, so that rolling can tell which ones a fix has changed.
func (s *site) noteWorkloads() (err error) {
	ctx, cancel := context.WithTimeout(s.ctx, guardTimeout)
	defer cancel()
	s.unfixed, err = s.env.Cluster.Kube.Workloads(ctx, "")
	return err
}

// rolling reports whether the fix may still be on its way to the pods. In doubt, it may.
func (s *site) rolling() bool {
	ctx, cancel := context.WithTimeout(s.ctx, guardTimeout)
	defer cancel()
	rolling, err := s.env.Cluster.Kube.RollingSince(ctx, s.unfixed)
	return rolling || err != nil
}
