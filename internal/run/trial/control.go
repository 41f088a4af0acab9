package trial

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/judge"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const controlPrefix = "control, "

// course is what happened on a cluster on which a fix helped. Its times are ages: they count from the end of the
// cluster's set-up.
type course struct {
	fix                       scenario.Fix
	fixed, applied            time.Duration // the start and the end of the fix's steps
	watched, decided          time.Duration // the start and the end of the watch
	triggersBefore, triggered int           // how often the trigger had run at the start of the fix, and of the watch
}

// control is a cluster that goes through a fix's course without the fix. It works in the background, one task at a
// time, and its fields may be read only once idle is closed.
type control struct {
	*testbed
	kind result.FixKind // a cure's control shows the symptom first, and a prevent fix's waits after its set-up

	idle  chan struct{}
	found finding
	err   error // ends all later tasks

	// late is set if it had more time or more triggers than the course. That makes a symptom that stayed all the more
	// certain, but one that went says nothing about the fix.
	late     bool
	replayed bool
}

// errNoSymptom is for a control that never showed the symptom.
var errNoSymptom = errors.New("the control did not show the symptom to begin with")

// startControl has a control created and set up in the background.
func (t *Trial) startControl(kind result.FixKind) (*control, error) {
	bed, err := t.startCluster(true)
	if err != nil {
		return nil, err
	}
	c := &control{testbed: bed, kind: kind, idle: bed.created}
	c.then(func() (finding, error) {
		if err := c.open(controlPrefix); err != nil {
			return finding{}, err
		}
		if err := c.setUp(controlPrefix); err != nil || kind == result.Prevent {
			return finding{}, err
		}
		found, err := c.triggerAndWatch(controlPrefix)
		if err == nil && !c.hasSymptom && found.Finding != judge.Inconclusive {
			err = errNoSymptom
		}
		return found, err
	})
	return c, nil
}

// then adds a task.
func (c *control) then(task func() (finding, error)) {
	earlier, done := c.idle, make(chan struct{})
	c.idle = done
	go func() {
		defer close(done)
		<-earlier
		if c.err == nil {
			c.found, c.err = c.trial.withoutPanic(task)
		}
	}()
}

// replay does what the course did and no sooner, apart from the fix, and then watches for one hold longer. That margin
// is for a symptom that takes a little longer to go by itself on one cluster than on another.
func (c *control) replay(course course) (finding, error) {
	definition := c.trial.item.Definition
	w := c.trial.newWatch(controlPrefix, &course.fix)
	// A prevent fix that takes the place of the trigger is compared with the trigger.
	triggers := course.triggered > course.triggersBefore || c.kind == result.Prevent && len(definition.Trigger) > 0
	latestStart := course.decided
	if triggers || harness.Remembers(definition.Watched(w.fix)...) {
		latestStart = course.fixed + w.timing.Hold
	}
	c.late, c.replayed = c.replayed || c.age() > latestStart, true

	for c.triggers < course.triggersBefore {
		if err := c.triggerAgain(); err != nil {
			return finding{}, err
		}
	}
	if err := c.waitForAge(course.fixed); err != nil {
		return finding{}, err
	}
	c.changedAt = time.Now()
	c.mark(result.Fixing)
	if err := c.waitForAge(course.applied); err != nil {
		return finding{}, err
	}
	length := max(course.decided-c.age(), 0)
	if triggers {
		length = course.decided - course.watched
		if err := c.triggerAgain(); err != nil {
			return finding{}, err
		}
	}
	w.timing.Within = length + w.timing.Hold
	w.timing.Timeout = max(w.timing.Timeout, w.timing.Within)
	w.amend = c.recallSymptom
	return c.watch(w)
}

func (c *control) triggerAgain() error {
	if err := c.trigger(controlPrefix); err != nil {
		return fmt.Errorf("the trigger must be repeatable without the fix too: %w", err)
	}
	return nil
}

func (c *control) waitForAge(age time.Duration) error {
	for c.age() < age {
		if err := c.env.PauseAtMost(c.ctx, age-c.age()); err != nil {
			return err
		}
	}
	return nil
}

// recallSymptom is for a program that reports its failure once and then stays broken. The symptom has stayed if the
// project is still not healthy, and all that the symptom says of the present state is still true.
func (c *control) recallSymptom(round *judge.Round) {
	definition := c.trial.item.Definition
	improved := round.Improves != nil && round.Improves.Truth != result.False
	if !c.hadSymptom || round.Symptom.Truth != result.False || round.Healthy.Truth != result.False || improved {
		return
	}
	// A late control may have reported its recovery before anyone was listening.
	if c.late && !c.anyFalse(ofThePresent(definition.Healthy)) {
		return
	}
	if present := ofThePresent(definition.Symptom); len(present) < len(definition.Symptom) && c.allTrue(present) {
		round.Symptom.Truth = result.True
		round.Symptom.Seen = "the failure was not reported again, but it is still not healthy: " + round.Healthy.Seen
	}
}

func (c *control) allTrue(checks scenario.Checks) bool {
	return len(checks) == 0 || c.env.Observe(c.ctx, checks...).Truth == result.True
}

func (c *control) anyFalse(checks scenario.Checks) bool {
	return len(checks) > 0 && c.env.Observe(c.ctx, checks...).Truth == result.False
}

// ofThePresent returns the checks that look at the present state, and not at what has happened.
func ofThePresent(checks scenario.Checks) scenario.Checks {
	return slices.DeleteFunc(slices.Clone(checks), func(check scenario.Check) bool { return harness.Remembers(check) })
}

func (c *control) stayed() bool { return c.err == nil && c.found.Finding == judge.SymptomHolds }
