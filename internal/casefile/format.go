package casefile

import "time"

// The types here are the format of case.yaml. Their tags make both the decoder and the JSON Schema:
// `key` is the name, followed by "!" if it is required; `doc` describes it; `enum` lists its values.

type document struct {
	place
	APIVersion string `key:"apiVersion!" enum:"kuberepro/v1" doc:"The format's version."`
	Kind       string `key:"kind!" enum:"Case" doc:"Always Case."`
	Name       string `key:"name!" doc:"Lower-case words joined by hyphens."`
	Title      string `key:"title" doc:"The symptom in a few words."`
	Report     string `key:"report" doc:"The URL of the upstream report, if there is one yet."`
	Cause      string `key:"cause" enum:"confirmed inferred" doc:"Whether upstream has named the cause. Inferred by default."`
	Why        string `key:"why" doc:"The cause, in a sentence or two."`

	NotCovered []string   `key:"notCovered" doc:"What the report has and the case has not."`
	Emulates   []string   `key:"emulates" doc:"Parts of the reporter's platform that the case imitates. Results list them as substitutions."`
	Signatures [][]string `key:"signatures" doc:"For kuberepro match: lists of phrases. A text matches if it has every phrase of one list. * stands for a name."`

	Project    *project  `key:"project" doc:"A known project's name, or a project of the folder's own. Left out for Kubernetes itself."`
	Versions   []text    `key:"versions" doc:"The project's versions to run."`
	Reported   []string  `key:"reported" doc:"The project's versions that the report names."`
	Kubernetes []text    `key:"kubernetes!" doc:"The Kubernetes versions to run on. 1.34 means its newest known patch."`
	Also       []grid    `key:"also" doc:"More cells, where not every version is to run on every Kubernetes version."`
	Race       bool      `key:"race" doc:"The bug shows in only some attempts. One reproduction then meets the expectation, and a cell gives its rate."`
	Expect     []verdict `key:"expect" doc:"The verdict expected in ranges of cells. The first that matches wins. Without one, reproduced."`
	Affected   *span     `key:"affected" doc:"The range that is expected to be reproduced, the rest being not-affected."`
	Profile    string    `key:"profile" doc:"single, three-workers, or a file with a configuration of kind."`
	Stock      bool      `key:"stock" doc:"Leave out the tunings for speed, as --stock does."`
	Images     []string  `key:"images" doc:"Common images that the cluster pulls and no file of the case names."`

	Setup   []stepEntry  `key:"setup" doc:"The steps that make the failing configuration."`
	Trigger []stepEntry  `key:"trigger" doc:"The steps that provoke the bug. They run again after each fix."`
	Symptom []checkEntry `key:"symptom!" doc:"Checks that all hold while the bug shows."`
	Healthy []checkEntry `key:"healthy!" doc:"Checks that all hold when the thing works."`
	Final   []checkEntry `key:"final" doc:"Checks that hold once nothing more will happen, so that no state needs to be held."`
	Fixes   []fixEntry   `key:"fixes" doc:"What people try."`

	Timeout time.Duration `key:"timeout" doc:"When neither symptom nor health is decided. 3m by default."`
	Hold    time.Duration `key:"hold" doc:"How long a state must last to count. 10s by default."`
	Settle  time.Duration `key:"settle" doc:"The bug's own latency, before which nothing is decided."`
	Within  time.Duration `key:"within" doc:"How long the symptom may linger after a fix. 30s by default."`
}

// text is a scalar that knows its line.
type text struct {
	place
	Value string `key:"value" short:"only"`
}

// A field tagged short is the one that a scalar in the mapping's place sets.
type project struct {
	place
	Name      string `key:"name!" short:"or" doc:"Lower-case words joined by hyphens."`
	Chart     *chart `key:"chart" doc:"Its chart: a folder of the case, the URL of an archive, a place in git, or a name in a Helm repository or a registry."`
	Manifests string `key:"manifests" doc:"Its manifests: a file of the case, or a URL. It may hold ${version}."`
	Namespace string `key:"namespace" doc:"Where it is installed. By default the one that has its name."`
}

type chart struct {
	place
	Path       string `key:"path" short:"or" doc:"A folder of the case, a URL, or with git a folder of the repository. Without git it may hold ${version}."`
	Git        string `key:"git" doc:"The repository's URL."`
	Ref        string `key:"ref" doc:"Its tag, such as v${version}."`
	Repository string `key:"repository" doc:"A Helm repository's URL, or oci://HOST/PATH."`
	Name       string `key:"name" doc:"The chart's name there. By default the project's."`
}

type grid struct {
	place
	Versions   []text `key:"versions!" doc:"Of the project."`
	Kubernetes []text `key:"kubernetes!" doc:"To run each of them on."`
}

type span struct {
	place
	Version    string `key:"version" doc:"A range of the project's versions, such as >=2.8, <3."`
	Kubernetes string `key:"kubernetes" doc:"A range of Kubernetes versions."`
}

type verdict struct {
	span
	Verdict string `key:"verdict!" short:"or" enum:"reproduced not-affected other-failure unsupported" doc:"What is expected."`
	explanation
}

type outcome struct {
	span
	Outcome string `key:"outcome!" short:"or" enum:"recovered ineffective partial other-failure already-set" doc:"What is expected."`
	explanation
}

type explanation struct {
	Reason string `key:"reason" doc:"Why, for the reader."`
	Shows  string `key:"shows" doc:"A regular expression that the observed reason must match."`
}

type fixEntry struct {
	place
	Name       string       `key:"name!" doc:"Lower-case words joined by hyphens."`
	About      string       `key:"about" doc:"What to do, in a sentence."`
	Kind       string       `key:"kind" enum:"cure prevent" doc:"A cure is applied to the standing symptom. A prevent fix comes between set-up and trigger, on a fresh cluster."`
	Documented bool         `key:"documented" doc:"The one fix that the quick tier tries."`
	Expect     []outcome    `key:"expect" doc:"An outcome, or outcomes by range. Recovered by default."`
	Exists     *span        `key:"exists" doc:"Outside this range the fix is unavailable."`
	Steps      []stepEntry  `key:"steps!" doc:"What it does."`
	InEffect   []checkEntry `key:"inEffect" doc:"Checks that are false before the steps and true after, to show that they did something."`
	NoTrigger  bool         `key:"noTrigger" doc:"The steps take the place of the trigger."`
	Improves   []checkEntry `key:"improves" doc:"Checks that make the outcome partial if health does not return."`
	Inert      bool         `key:"inert" doc:"It changes nothing that matters, so the next fix may use the same cluster."`
	Undo       []stepEntry  `key:"undo" doc:"Steps that take it back, so that the next fix may use the same cluster."`
}

// Of the fields tagged one, a mapping has exactly one.
type stepEntry struct {
	place
	Install          *install     `key:"install" one:"" doc:"Install or upgrade the project, and wait until it is rolled out."`
	Apply            *manifest    `key:"apply" one:"" doc:"kubectl apply of a file, or of a folder's files."`
	Create           *manifest    `key:"create" one:"" doc:"kubectl create. Its output, for capture, is the object's name."`
	Delete           *manifest    `key:"delete" one:"" doc:"kubectl delete."`
	Kubectl          []string     `key:"kubectl" one:"" list:"only" doc:"kubectl's arguments. There is no shell, and paths start at the case's folder."`
	Helm             *helmCall    `key:"helm" one:"" doc:"Install, upgrade, roll back or uninstall a Helm release."`
	Git              *gitCommit   `key:"git" one:"" doc:"Commit a folder to git://git.kuberepro-git.svc.cluster.local/REPOSITORY, on the branch main."`
	Wait             []checkEntry `key:"wait" one:"" doc:"Wait until the checks hold. Running out of time is an error."`
	OnNodes          string       `key:"onNodes" one:"" doc:"A script for sh, run as root in every node, for what Kubernetes' API cannot change."`
	LimitPulls       *limit       `key:"limitPulls" one:"" doc:"Have the registry refuse anonymous pulls of an image."`
	LogNodesIn       *struct{}    `key:"logNodesIn" one:"" doc:"Give the nodes credentials that no such limit applies to."`
	CreatePullSecret string       `key:"createPullSecret" one:"" doc:"Make a Secret of that name with such credentials, in the project's namespace."`
	UseCompanyMirror *struct{}    `key:"useCompanyMirror" one:"" doc:"Point the nodes at a mirror of Docker Hub that has no limits."`

	ID        string        `key:"id" doc:"Names the step's result, for a step check."`
	MayFail   bool          `key:"mayFail" doc:"Its failure is no error."`
	KillAfter time.Duration `key:"killAfter" doc:"Kill it after this long. It has then failed, which is no error."`
	Capture   string        `key:"capture" doc:"Keep its output as ${NAME} for later steps and checks."`
	Timeout   time.Duration `key:"timeout" doc:"For wait and until: how long. 5m by default."`
	Until     []checkEntry  `key:"until" doc:"Do the step again, up to a number of times, until these hold."`
	Times     int           `key:"times" doc:"That number."`
	Only      *span         `key:"only" doc:"Do the step only in this range."`
}

type install struct {
	place
	Version    string   `key:"version" doc:"The cell's by default."`
	Namespace  string   `key:"namespace" doc:"The project's usual one by default."`
	Release    string   `key:"release" doc:"The Helm release's name. The project's by default."`
	Values     []string `key:"values" doc:"Files of values for its chart. A later one wins."`
	Patches    []string `key:"patches" doc:"Files of strategic merge patches to its manifests."`
	Resources  []string `key:"resources" doc:"Others of upstream's manifests, such as ha/install.yaml."`
	ServerSide *bool    `key:"serverSide" doc:"Apply its manifests server-side, or with false client-side. By default, server-side only where the version needs it."`
	Wait       *bool    `key:"wait" doc:"False for an install that is not expected to come up."`
}

type manifest struct {
	place
	File       string `key:"file!" short:"or" doc:"A file or a folder of the case."`
	Namespace  string `key:"namespace" doc:"For objects that name none."`
	ServerSide bool   `key:"serverSide" doc:"Apply server-side."`
	Template   bool   `key:"template" doc:"Replace ${version}, ${namespace} and captured values in the file."`
}

type helmCall struct {
	place
	Install   string        `key:"install" one:"" doc:"The release to install, or to upgrade if it is there."`
	Upgrade   string        `key:"upgrade" one:"" doc:"The same."`
	Rollback  string        `key:"rollback" one:"" doc:"The release to roll back to the revision before its latest."`
	Uninstall string        `key:"uninstall" one:"" doc:"The release to uninstall."`
	Chart     string        `key:"chart" doc:"A folder of the case."`
	Namespace string        `key:"namespace" doc:"default by default."`
	Values    []string      `key:"values" doc:"Files of values. A later one wins."`
	Wait      bool          `key:"wait" doc:"Helm's --wait."`
	Timeout   time.Duration `key:"timeout" doc:"Helm's --timeout. 5m by default."`
	NoHooks   bool          `key:"noHooks" doc:"Uninstall with --no-hooks."`
}

type gitCommit struct {
	place
	Repository string `key:"repository!" doc:"Lower-case words joined by hyphens."`
	Folder     string `key:"folder!" doc:"A folder of the case, which becomes the whole of the commit."`
}

type limit struct {
	place
	Image  string `key:"image!" doc:"Its name, with or without a tag."`
	Status int    `key:"status!" doc:"429 or 401."`
}

type checkEntry struct {
	place
	Object    *objects    `key:"object" one:"" doc:"Some selected object meets where."`
	Absent    *objects    `key:"absent" one:"" doc:"No object is selected."`
	Exactly   *exactly    `key:"exactly" one:"" doc:"The selected objects are just those named."`
	RolledOut *rolledOut  `key:"rolledOut" one:"" doc:"Workloads are available at their current generation."`
	Event     *event      `key:"event" one:"" doc:"An event since the latest trigger or fix meets where."`
	Log       *logLine    `key:"log" one:"" doc:"A pod has logged a line since the latest trigger or fix. where has log.line, log.pod and log.container."`
	Crashes   *crashes    `key:"crashes" one:"" doc:"A container has failed, been restarted, and logged a line."`
	HTTP      *httpCall   `key:"http" one:"" doc:"A pod answers a request. where has http.status, headers, body, json, events, frames, closeCode, silent and tls."`
	Exec      *execCall   `key:"exec" one:"" doc:"A command succeeds in a pod. where has exec.ok and exec.output."`
	CanI      *permission `key:"canI" one:"" doc:"A service account has a permission. where has canI.allowed."`
	Denied    *denied     `key:"denied" one:"" doc:"Admission turns a file's objects down."`
	Step      string      `key:"step" one:"" doc:"The step with this id has ended since the latest trigger or fix. where has step.ok and step.output."`

	Where string        `key:"where" doc:"A CEL expression over a variable that is named as the check is."`
	Ever  time.Duration `key:"ever" doc:"The check holds at some time within this long."`
	Never time.Duration `key:"never" doc:"The check holds at no time within this long."`
	Only  *span         `key:"only" doc:"Outside this range the check is left out."`
}

type selection struct {
	place
	Namespace string `key:"namespace" doc:"default by default."`
	Selector  string `key:"selector" doc:"Labels, such as app=web."`
}

type objects struct {
	selection
	Kind string `key:"kind!" doc:"Such as Pod, or Application.argoproj.io."`
	Name string `key:"name" doc:"The object's."`
}

type exactly struct {
	selection
	Kind  string   `key:"kind!" doc:"Such as Pod."`
	Names []string `key:"names!" doc:"The objects'."`
}

type rolledOut struct {
	place
	Namespace string   `key:"namespace" doc:"default by default."`
	Names     []string `key:"names!" doc:"Of Deployments, StatefulSets and DaemonSets."`
}

type event struct {
	place
	Namespace string `key:"namespace" doc:"default by default."`
	Kind      string `key:"kind" doc:"Of the object that it is about."`
	Name      string `key:"name" doc:"Of the object that it is about."`
	Reason    string `key:"reason" doc:"Such as FailedMount."`
}

type container struct {
	selection
	Pod       string `key:"pod" doc:"The pod's name."`
	Container string `key:"container" doc:"The container's name."`
}

type logLine struct {
	container
	Matches string `key:"matches" doc:"A regular expression."`
}

type crashes struct {
	selection
	Matches string `key:"matches!" doc:"A regular expression for a line of its log."`
}

type execCall struct {
	container
	Command []string `key:"command!" list:"only" doc:"The program and its arguments."`
	Prints  string   `key:"prints" doc:"Text that its output must have."`
}

type httpCall struct {
	selection
	Service   string            `key:"service" doc:"Ask a ready pod of this Service."`
	Pod       string            `key:"pod" doc:"Ask this pod."`
	Port      int               `key:"port!" doc:"The Service's, or else the pod's."`
	TLS       bool              `key:"tls" doc:"Speak TLS, and accept any certificate."`
	Method    string            `key:"method" doc:"GET by default."`
	Path      string            `key:"path" doc:"/ by default. Redirects are not followed."`
	Headers   map[string]string `key:"headers" doc:"Host too."`
	Body      string            `key:"body" doc:"To send."`
	WebSocket bool              `key:"websocket" doc:"Open a websocket."`
	Send      []string          `key:"send" doc:"Text frames to send on it."`
	Patience  time.Duration     `key:"patience" doc:"How long a stream is listened to, and how long no answer must last to be silence. 3s by default."`
	Control   string            `key:"control" doc:"A path that must answer for silence, or a dropped websocket, to count."`
}

type permission struct {
	place
	Account   string `key:"account!" doc:"A service account, as NAMESPACE:NAME."`
	Verb      string `key:"verb!" doc:"Such as create."`
	Resource  string `key:"resource!" doc:"Such as pods/exec, or rollouts.argoproj.io."`
	Namespace string `key:"namespace" doc:"All of them by default."`
}

type denied struct {
	place
	File    string `key:"file!" doc:"A file of the case. Nothing is created."`
	Message string `key:"message!" doc:"Text that the refusal must have."`
}
