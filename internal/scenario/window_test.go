package scenario_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// during is false, but for a stretch of the test's clock.
type during struct {
	from, until time.Time
	is          model.Truth
}

func (during) String() string { return "a check" }

func (d during) Observe(context.Context, *scenario.Env) model.Observation {
	if now := time.Now(); !now.Before(d.from) && now.Before(d.until) {
		return model.Observation{Truth: d.is}
	}
	return model.Observation{Truth: model.False}
}

func TestAWindowClaimsNothingUntilItKnows(t *testing.T) {
	const u, no, yes = model.Unknown, model.False, model.True
	for name, c := range map[string]struct {
		second, delay time.Duration
		is            model.Truth
		never         []model.Truth // after 5, 12 and 20 seconds
	}{
		"quiet":                  {99, 0, yes, []model.Truth{u, yes, yes}},
		"a flicker":              {3, 0, yes, []model.Truth{no, no, no}},
		"after the window":       {11, 0, yes, []model.Truth{u, yes, yes}},
		"a gap starts it again":  {6, 0, u, []model.Truth{u, u, yes}},
		"lingering is not heard": {3, 4, yes, []model.Truth{u, u, yes}},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, env := time.Now(), &scenario.Env{}
			from := start.Add(c.second * time.Second)
			ever := check.Window{Check: during{from, from.Add(time.Second), c.is}, Within: 10 * time.Second}
			never := ever
			never.Never = true
			env.OpenWindows(t.Context(), scenario.Checks{ever, never}, c.delay*time.Second, true)
			for i, at := range []time.Duration{5, 12, 20} {
				time.Sleep(time.Until(start.Add(at * time.Second)))
				NewWithT(t).Expect(never.Observe(t.Context(), env).Truth).To(Equal(c.never[i]), "%s, at %d", name, at)
				NewWithT(t).Expect(ever.Observe(t.Context(), env).Truth).To(Equal(map[model.Truth]model.Truth{yes: no, no: yes}[c.never[i]]), name)
			}
			env.Mark()
			NewWithT(t).Expect(ever.Observe(t.Context(), env).Truth).To(Equal(u))
			time.Sleep(time.Second)
		})
	}
}
