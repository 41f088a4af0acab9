package harness

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/internal/harness/variables"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

var (
	validName    = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	notInName    = regexp.MustCompile(`[^a-z0-9]+`)
	variableName = regexp.MustCompile(`^[a-z]\w*$`) // in lower case, since ${HOME} is meant for a shell
)

// Slug makes a valid name from any text that has a letter or a digit.
func Slug(text string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// Name declares a required name, which ends up in paths and labels.
func (d *Declaration) Name(key, name string) {
	d.Require(key, name != "", "the "+key+" is missing")
	if name != "" && !validName.MatchString(name) {
		d.Refuse(key, "the %s %q must be lower-case words joined by hyphens, such as %q", key, name, Slug(name))
	}
}

// Sets declares a variable that the step sets. It ignores an empty name.
func (d *Declaration) Sets(key, name string) {
	if name == "" {
		return
	}
	d.all.variables = append(d.all.variables, name)
	if !variableName.MatchString(name) || name == "version" {
		d.Refuse(key, "a variable's name starts with a lower-case letter, "+
			"has only letters, digits and _, and is not version")
	}
}

// Records declares the ID under which the step keeps its result.
func (d *Declaration) Records(key, id string) {
	d.Name(key, id)
	d.all.stepIDs = append(d.all.stepIDs, id)
}

// Reads declares the ID of a step whose result the check reads.
func (d *Declaration) Reads(key, id string) {
	d.later(func(Case, *catalog.Catalog) {
		if !d.all.undeclared && !slices.Contains(d.all.stepIDs, id) {
			d.Error(key, suggest.Unknown("step id", id, d.all.stepIDs))
		}
	})
}

// Worker declares the worker node that a step acts on.
func (d *Declaration) Worker(key, name string) {
	d.Require(key, name != "", "name a node, such as worker or worker2")
	d.later(func(c Case, _ *catalog.Catalog) {
		if strings.HasSuffix(name, "control-plane") {
			d.Refuse(key, "only a worker can be stopped; for the control plane there is restartAPIServer")
		} else if !strings.Contains(c.ClusterConfig(), "worker") {
			d.Refuse(key, "the cluster has no worker; write profile: three-workers")
		}
	})
}

// Opens declares the ID under which the step keeps a stream.
func (d *Declaration) Opens(key, id string) {
	d.Name(key, id)
	d.all.streamIDs = append(d.all.streamIDs, id)
}

// ReadsStream declares the ID of a stream that the check reads.
func (d *Declaration) ReadsStream(key, id string) {
	d.later(func(Case, *catalog.Catalog) {
		if !d.all.undeclared && !slices.Contains(d.all.streamIDs, id) {
			d.Error(key, suggest.Unknown("stream", id, d.all.streamIDs))
		}
	})
}

// Selects declares the label selector by which a check finds objects.
func (d *Declaration) Selects(_, selector string) {
	d.later(func(Case, *catalog.Catalog) {
		if _, err := labels.Parse(withSamples(selector, variables.Text)); err != nil {
			d.Refuse("selector", "the selector %q does not parse; write one such as app=web,tier!=db", selector)
		}
	})
}

// Where declares a check's CEL expression.
func (d *Declaration) Where(c condition.Condition) {
	if c.Expression == "" {
		return
	}
	d.all.conditions = append(d.all.conditions, c)
	d.later(func(Case, *catalog.Catalog) {
		c.Expression = withSamples(c.Expression, variables.CEL)
		_, err := c.Compile()
		d.Error("where", err)
	})
}

// Pattern declares a regular expression.
func (d *Declaration) Pattern(key, pattern string) {
	d.later(func(Case, *catalog.Catalog) {
		_, err := regexp.Compile(pattern)
		d.Error(key, err)
	})
}

// Range declares a range of cells.
func (d *Declaration) Range(key string, r scenario.Range) {
	d = d.at(key)
	d.later(func(c Case, _ *catalog.Catalog) {
		d.constraint("version", r.Version)
		d.constraint("kubernetes", r.Kubernetes)
		if r.Version != "" && c.Project == "" {
			d.Refuse("version", "the case has no project, so this range would match nothing; "+
				"for versions of Kubernetes, write kubernetes in place of version")
		}
	})
}

func (d *Declaration) constraint(key, text string) {
	if semver.ValidateRange(text) != nil {
		d.Refuse(key, `%q is not a range of versions; write one such as ">=1.30, <1.35" or "2.8.x || >=3"`, text)
	}
}
