package harness

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Declarer is a step or a check that describes itself before any cluster exists. All built-in ones do.
type Declarer interface {
	Declare(d *Declaration)
}

// Declaration is what a step or a check describes itself to: the files, images and variables that it uses, the steps
// and checks inside it, and its mistakes. One walk over a case thus yields both its needs and its problems.
//
// Most methods take a key, which is the name that the value has in case.yaml, so that a problem is reported on the
// right line. The empty key means the whole step or check.
type Declaration struct {
	path Path
	all  *inventory
}

// inventory is all that has been declared in one walk.
type inventory struct {
	files, folders  []string
	texts, versions []string // texts are manifests and arguments that are not files of the case
	others          []result.ProjectVersion
	upgrades        []string
	streamIDs       []string
	failsPulls      bool
	policy          *bool    // whether the case has a NetworkPolicy, once that has been asked
	variables       []string // that steps set
	stepIDs         []string
	conditions      []condition.Condition
	windows         []Windowed
	targets         []declaredTarget
	parts           int             // how many steps and checks there are
	plainSteps      []scenario.Step // those with no step or check inside
	conditional     []Path          // the checks that hold in some cells without looking
	wholeSeconds    bool
	remembers       bool
	readsLogs       bool
	// undeclared is set by a user's own step or check, which may set any variable and run any other step.
	undeclared bool

	problems []Problem
	// deferred are the validations that need the whole inventory, or cost too much to run when only needs are wanted.
	deferred []func(c Case, known *catalog.Catalog)
}

func newDeclaration() *Declaration { return &Declaration{all: &inventory{}} }

func (d *Declaration) at(key string) *Declaration { return &Declaration{d.path.Key(key), d.all} }

func (d *Declaration) item(key string, i int) *Declaration {
	return &Declaration{d.path.Key(key).Index(i), d.all}
}

func (d *Declaration) later(validate func(c Case, known *catalog.Catalog)) {
	d.all.deferred = append(d.all.deferred, validate)
}

func (d *Declaration) add(key string, p Problem) {
	p.Path = d.path.Key(key)
	d.all.problems = append(d.all.problems, p)
}

// Refuse reports a mistake that makes the case invalid.
func (d *Declaration) Refuse(key, format string, args ...any) {
	d.add(key, Problem{Message: fmt.Sprintf(format, args...)})
}

// Warn reports something doubtful.
func (d *Declaration) Warn(key, format string, args ...any) {
	d.add(key, Problem{Message: fmt.Sprintf(format, args...), Warning: true})
}

// Require refuses the case unless a value is present. Use it for what the decoder of case.yaml requires as well.
func (d *Declaration) Require(key string, present bool, message string) {
	if !present {
		d.add(key, Problem{Message: message, Structural: true})
	}
}

// Error refuses the case with an error, or with each error that it joins. It ignores nil.
func (d *Declaration) Error(key string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			d.Error(key, one)
		}
	} else if err != nil {
		d.Refuse(key, "%v", err)
	}
}

// Wraps declares the step or check that this one modifies. In case.yaml the two are one item, so they share a path.
func (d *Declaration) Wraps(part fmt.Stringer) {
	if isNil(part) {
		d.Refuse("", "a step or a check is nil")
		return
	}
	d.usesVariables(part)
	d.all.parts++
	parts := d.all.parts
	declarer, declares := part.(Declarer)
	if declares {
		declarer.Declare(d)
	}
	if step, isStep := part.(scenario.Step); isStep && d.all.parts == parts {
		d.all.plainSteps = append(d.all.plainSteps, step)
	}
	if !declares || embeds(part) {
		d.all.undeclared = true
	}
}

// Checks declares a list of checks inside this step or check.
func (d *Declaration) Checks(key string, checks scenario.Checks) {
	for i, check := range checks {
		d.item(key, i).Wraps(check)
	}
}

func (d *Declaration) steps(key string, steps scenario.Steps) {
	for i, step := range steps {
		d.item(key, i).Wraps(step)
	}
}

func isNil(part fmt.Stringer) bool {
	value := reflect.ValueOf(part)
	return part == nil || (value.Kind() == reflect.Pointer || value.Kind() == reflect.Func) && value.IsNil()
}

// embeds reports whether a struct has an embedded field. A user's type that embeds a built-in step inherits its
// Declare method, and may do more than that declares.
func embeds(part fmt.Stringer) bool {
	t := reflect.Indirect(reflect.ValueOf(part)).Type()
	return t.Kind() == reflect.Struct &&
		slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous })
}

// Window declares that the check follows another from the start of a period of time, and declares that other check.
func (d *Declaration) Window(w Windowed, followed scenario.Check) {
	d.all.windows = append(d.all.windows, w)
	before := len(d.all.targets)
	d.Wraps(followed)
	for i := before; i < len(d.all.targets); i++ {
		t := &d.all.targets[i].Target
		t.Required = t.Required || t.Inspected
	}
}

// Conditional declares checks that are made in a range of cells. In other cells the check holds with nothing observed.
func (d *Declaration) Conditional(in scenario.Range, key string, checks scenario.Checks) {
	d.all.conditional = append(d.all.conditional, d.path)
	before := len(d.all.targets)
	d.Checks(key, checks)
	for i := before; i < len(d.all.targets); i++ {
		d.all.targets[i].only = append(d.all.targets[i].only, in)
	}
}

// WholeSeconds declares that the check reads timestamps that have no fractions of a second.
func (d *Declaration) WholeSeconds() { d.all.wholeSeconds = true }

// Remembers declares that the check looks at what has happened since the latest mark, and not at the present state.
func (d *Declaration) Remembers() { d.all.remembers = true }

// Remembers reports whether any of the checks looks at what has happened, and not only at the present state.
func Remembers(checks ...scenario.Check) bool {
	d := newDeclaration()
	d.Checks("", checks)
	return d.all.remembers || len(d.all.windows) > 0
}
