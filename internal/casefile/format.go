package casefile

import (
	"time"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// The types here, and those that kinds.go registers, are the format of case.yaml. Their tags drive both the decoder
// and the JSON Schema:
//
//	key      the key's name, followed by "!" if it is required
//	doc      its description, for editors and for messages
//	enum     the values that it may have
//	default  the value of a string that is left out
//	short    a scalar or a list in place of the whole mapping sets this field ("or"), or is the only form ("only")
//	list     "only" if one value cannot stand for a list of one
//	one      a mapping has exactly one of the keys with this tag
//	file     the value names "manifests" or a "folder" of the case, which the loader then reads

type document struct {
	place
	APIVersion string `key:"apiVersion!" enum:"kuberepro/v1" doc:"The format's version."`
	Kind       string `key:"kind!" enum:"Case" doc:"Always Case."`
	Name       string `key:"name!" doc:"Lower-case words joined by hyphens."`
	Title      string `key:"title" doc:"The symptom in a few words."`
	Report     string `key:"report" doc:"The URL of the upstream report, if there is one yet."`
	Cause      string `key:"cause" enum:"confirmed inferred" doc:"Whether upstream has named the cause."`
	Why        string `key:"why" doc:"The cause, in a sentence or two."`

	NotCovered []string   `key:"notCovered" doc:"What the report has and the case does not."`
	Emulates   []string   `key:"emulates" doc:"Parts of the reporter's platform that the case imitates."`
	Signatures [][]string `key:"signatures" doc:"Lists of phrases for kuberepro match. * stands for a name."`

	CauseSignatures [][]string `key:"causeSignatures" doc:"Signatures that show this very cause."`
	Confirm         string     `key:"confirm" doc:"What to look at, to tell this cause from others."`

	Project    *project  `key:"project" doc:"A known project's name, or a project that the folder defines."`
	Versions   []text    `key:"versions" doc:"The project's versions to run."`
	Reported   []string  `key:"reported" doc:"The project's versions that the report names."`
	Kubernetes []text    `key:"kubernetes!" doc:"The Kubernetes versions to run on. 1.34 is its newest known patch."`
	Also       []grid    `key:"also" doc:"More cells, for versions that run on only some Kubernetes versions."`
	Race       bool      `key:"race" doc:"The bug shows in only some attempts, so each cell reports a rate."`
	Expect     []verdict `key:"expect" doc:"Verdicts by range. The first match wins; the default is reproduced."`
	Affected   []span    `key:"affected" doc:"The ranges that should be reproduced. The rest should be not-affected."`
	Profile    string    `key:"profile" doc:"single, three-workers, or a file with a kind configuration."`
	Stock      bool      `key:"stock" doc:"Leave out the tunings for speed, as --stock does."`
	Images     []string  `key:"images" doc:"Common images that the cluster pulls and no file of the case names."`

	Requires      *requirements `key:"requires" doc:"What the cluster must be like. Any other cell is not-run."`
	Addons        []text        `key:"addons" doc:"Add-ons that no file shows a need for, such as ingress."`
	MissingImages []string      `key:"missingImages" doc:"Images that must fail to pull, as if they did not exist."`

	StandIns map[string]string `key:"standIns" doc:"Images to run in place of private ones, as in {NAME: nginx:1}."`

	Setup   []stepEntry  `key:"setup" doc:"The steps that create the failing configuration."`
	Trigger []stepEntry  `key:"trigger" doc:"The steps that provoke the bug. They run again after each fix."`
	Symptom []checkEntry `key:"symptom!" doc:"Checks that all hold while the bug shows."`
	Healthy []checkEntry `key:"healthy!" doc:"Checks that all hold when the software works."`
	Final   []checkEntry `key:"final" doc:"Checks that hold once nothing more will happen, so hold is skipped."`
	Fixes   []fixEntry   `key:"fixes" doc:"What people try against the bug."`

	Timeout time.Duration `key:"timeout" doc:"When to stop waiting for symptom or healthy. The default is 3m."`
	Hold    time.Duration `key:"hold" doc:"How long a state must last to count. The default is 10s."`
	Settle  time.Duration `key:"settle" doc:"How long the bug takes to appear. Nothing is decided before then."`
	Within  time.Duration `key:"within" doc:"How long the symptom may linger after a fix. The default is 30s."`
}

// text is a scalar that knows its line.
type text struct {
	place
	Value string `key:"value" short:"only"`
}

type project struct {
	place
	Name      string `key:"name!" short:"or" doc:"Lower-case words joined by hyphens."`
	Chart     *chart `key:"chart" doc:"A folder of the case, an archive's URL, or a chart in git or in a repository."`
	Manifests string `key:"manifests" doc:"A file of the case, or a URL. It may hold ${version}."`
	Namespace string `key:"namespace" doc:"Where it is installed. The default is the project's name."`
}

type chart struct {
	place
	Path       string `key:"path" short:"or" doc:"A folder or URL that may hold ${version}, or a folder in git."`
	Git        string `key:"git" doc:"The git repository's URL."`
	Ref        string `key:"ref" doc:"The git tag, such as v${version}."`
	Repository string `key:"repository" doc:"A Helm repository's URL, or oci://HOST/PATH."`
	Name       string `key:"name" doc:"The chart's name in that repository. The default is the project's name."`
}

type requirements struct {
	place
	scenario.Requirements
}

type grid struct {
	place
	Versions   []text `key:"versions!" doc:"The project's versions."`
	Kubernetes []text `key:"kubernetes!" doc:"The Kubernetes versions to run each of them on."`
}

type span struct {
	place
	Version    string `key:"version" doc:"A range of the project's versions, such as >=2.8, <3."`
	Kubernetes string `key:"kubernetes" doc:"A range of Kubernetes versions."`
}

type verdict struct {
	span
	Is string `key:"verdict!" short:"or" enum:"reproduced not-affected other-failure unsupported" doc:"The verdict."`
	explanation
}

type outcome struct {
	span
	Is string `key:"outcome!" short:"or" enum:"recovered ineffective partial other-failure already-set" doc:"Expected."`
	explanation
}

type explanation struct {
	Reason string `key:"reason" doc:"Why, for the reader."`
	Shows  string `key:"shows" doc:"A regular expression for the result's reason, or for what a deciding check saw."`
}

type fixEntry struct {
	place
	Name       string `key:"name!" doc:"Lower-case words joined by hyphens."`
	About      string `key:"about" doc:"What to do, in a sentence."`
	Kind       string `key:"kind" enum:"cure prevent" doc:"A cure follows the symptom; prevent precedes the trigger."`
	Documented bool   `key:"documented" doc:"Marks the one fix that the quick tier tries."`

	Expect    []outcome    `key:"expect" doc:"An outcome, or outcomes by range. The default is recovered."`
	Exists    *span        `key:"exists" doc:"Outside this range the fix is unavailable."`
	Steps     []stepEntry  `key:"steps!" doc:"What the fix does."`
	InEffect  []checkEntry `key:"inEffect" doc:"Checks that are false before the steps and true after them."`
	NoTrigger bool         `key:"noTrigger" doc:"The steps take the place of the trigger."`
	Improves  []checkEntry `key:"improves" doc:"Checks that make the outcome partial if healthy does not hold."`
	Inert     bool         `key:"inert" doc:"The fix changes nothing that matters, so the next can use its cluster."`
	Undo      []stepEntry  `key:"undo" doc:"Steps that take the fix back, so the next can use its cluster."`
}

// stepEntry has the key of one of stepKinds, and any of these.
type stepEntry struct {
	place
	choice
	path harness.Path

	ID        string        `key:"id" doc:"Names the step's result, for a step check."`
	MayFail   bool          `key:"mayFail" doc:"If true, a failure of the step is not an error."`
	KillAfter time.Duration `key:"killAfter" doc:"Kills the step after this long. That is a failure, but not an error."`
	Capture   string        `key:"capture" doc:"Keeps the output as a variable of this name."`
	Timeout   time.Duration `key:"timeout" doc:"How long wait and until wait. The default is 5m."`
	Until     []checkEntry  `key:"until" doc:"Repeats the step until these checks hold. It needs times."`
	Times     int           `key:"times" doc:"The most times that until runs the step."`
	Disrupts  string        `key:"disrupts" enum:"api-server" doc:"What the step takes away for a while."`
	Only      *span         `key:"only" doc:"Runs the step only in this range of versions."`
}

// checkEntry has the key of one of checkKinds, and any of these.
type checkEntry struct {
	place
	choice

	Where string        `key:"where" doc:"A CEL expression over a variable that has the name of the check."`
	Ever  time.Duration `key:"ever" doc:"The check must hold at some time within this long."`
	Never time.Duration `key:"never" doc:"The check must hold at no time within this long."`
	Says  string        `key:"says" doc:"What is so when the check holds, as a sentence for reports."`
	Only  *span         `key:"only" doc:"Makes the check only in this range of versions."`
}
