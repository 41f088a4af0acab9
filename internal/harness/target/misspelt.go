package target

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

// nameLabels are the labels whose value is commonly the application's name, so that one is easily taken for another.
var nameLabels = []string{
	"app", "k8s-app", "name", "run", "component",
	"app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/component",
}

// Mistake says why a target shows nothing.
type Mistake struct {
	Text string
	Sure bool // it is a slip, and not something that may yet come to exist
}

func slip(format string, args ...any) *Mistake { return &Mistake{fmt.Sprintf(format, args...), true} }

func doubt(format string, args ...any) *Mistake { return &Mistake{Text: fmt.Sprintf(format, args...)} }

// Inquiry is one search for mistakes in the targets of some checks.
//
// What has never existed is often the very bug, so that alone is no mistake. It is one if something close by has
// existed and the case does not vouch for the name, or if a decision rests on a question that only the missing thing
// could have answered.
type Inquiry struct {
	client   *kube.Client
	seen     *Sightings
	intent   Intent
	targets  []Target
	deciding bool
	listed   map[string]error
}

// Inquire begins a search in the expanded targets of some checks. With deciding, a decision is about to count.
func (s *Sightings) Inquire(client *kube.Client, targets []Target, deciding bool) *Inquiry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &Inquiry{client, s, s.intent, targets, deciding, map[string]error{}}
}

// MistakeIn returns nil for a target that is right, as far as anyone can tell. It is decisive if a decision rests on
// what its check has just observed.
func (q *Inquiry) MistakeIn(ctx context.Context, t Target, decisive bool) *Mistake {
	if t.Involved && t.Reason != "" {
		return q.inInvolved(ctx, t, decisive)
	}
	kinds, namespaced, err := q.kindsOf(ctx, t)
	if meta.IsNoMatchError(err) {
		return q.inKind(t, decisive)
	}
	if !namespaced {
		t.Namespace = ""
	}
	found := q.seen.matching(t, kinds...)
	if len(found) > 0 && t.Reason == "" && (t.Container == "" || slices.Contains(containersOf(found), t.Container)) {
		return nil
	}
	if err := cmp.Or(err, q.list(ctx, t)); err != nil {
		if decisive {
			return doubt("cannot tell whether there has been a %s: %v", t, err)
		}
		return nil
	}
	found = q.seen.matching(t, kinds...)
	switch {
	case t.Reason != "":
		return cmp.Or(q.inNamespace(t, found, decisive), q.inReason(t, decisive))
	case len(found) > 0:
		return q.inContainer(t, found, decisive)
	default:
		return cmp.Or(q.inNamespace(t, found, decisive), q.inObject(t, kinds, decisive))
	}
}

// kindsOf returns the kinds under which a target's objects are remembered.
func (q *Inquiry) kindsOf(ctx context.Context, t Target) (kinds []string, namespaced bool, err error) {
	switch t.Kind {
	case AnyWorkload:
		return workloadKinds, true, nil
	case "":
		return append(slices.Clip(podsAndOwners), involvedObjects), true, nil
	}
	kind, err := q.client.KindOf(ctx, t.Kind)
	kinds = []string{kind.String()}
	if t.Involved {
		kinds = append(kinds, involvedObjects+" "+kind.Kind)
	}
	return kinds, kind.Namespaced || t.Involved, err
}

// list brings the memory up to date, since a watch may lag and some kinds cannot be watched.
func (q *Inquiry) list(ctx context.Context, t Target) error {
	for _, written := range kindsAround(t) {
		if !q.deciding && q.seen.watchedKinds(written) != nil {
			continue
		}
		if _, done := q.listed[written]; !done {
			q.listed[written] = q.listKind(ctx, written)
		}
		if err := q.listed[written]; err != nil && !meta.IsNoMatchError(err) {
			return err
		}
	}
	return nil
}

func (q *Inquiry) listKind(ctx context.Context, written string) error {
	kind, err := q.client.KindOf(ctx, written)
	if err != nil {
		return err
	}
	objects, err := q.client.Find(ctx, kube.Query{Kind: written, Namespace: kube.AllNamespaces})
	for _, object := range objects {
		q.seen.note(kind.String(), object, false, true)
	}
	return err
}

// nearestName is the mistake of a name that is not among the known ones, if it is near one or cannot be done without.
func nearestName(text, name string, known []string, needed bool) *Mistake {
	if near := nearTo(name, known); len(near) > 0 {
		return slip("%s; %s", text, offer(name, near))
	} else if needed {
		return doubt("%s; %s", text, offer(name, known))
	}
	return nil
}

func nearTo(name string, known []string) []string {
	return slices.DeleteFunc(slices.Clone(known), func(other string) bool { return !suggest.Near(name, other) })
}

func offer(name string, known []string) string {
	if len(known) == 0 {
		return "there have been none at all"
	}
	return "nearest: " + strings.Join(suggest.Nearest(name, known), ", ")
}

func (q *Inquiry) inKind(t Target, decisive bool) *Mistake {
	if q.intent.mentions(bare(t.Kind)) && !decisive {
		return nil
	}
	known := q.client.KindNames(strings.Contains(t.Kind, "."))
	return nearestName(fmt.Sprintf("the cluster has no kind %q", t.Kind), t.Kind, known, decisive)
}

func (q *Inquiry) inNamespace(t Target, found []sighting, decisive bool) *Mistake {
	known := append(namesOf(q.seen.of(namespaceKind)), metav1.NamespaceDefault)
	exists := t.Namespace == "" || len(found) > 0 || slices.Contains(known, t.Namespace)
	if exists || q.intent.hasNamespace(t.Namespace) {
		return nil
	}
	return nearestName(fmt.Sprintf("there has been no namespace %q", t.Namespace), t.Namespace, known, decisive)
}

func (q *Inquiry) inContainer(t Target, pods []sighting, decisive bool) *Mistake {
	known := containersOf(pods)
	planned := containersOf(slices.Concat(q.intent.manifestsFor(t, []string{podKind}), q.ownersOf(t)))
	if t.Container == "" || slices.Contains(known, t.Container) || slices.Contains(planned, t.Container) ||
		q.intent.hasCommandFor(t.Container, "patch") || q.intent.hasCommandFor(t.Container, "debug") {
		return nil
	}
	return nearestName(fmt.Sprintf("no %s has had a container %q", t, t.Container), t.Container, known, decisive)
}

// inObject is for a target that has selected nothing, ever.
func (q *Inquiry) inObject(t Target, kinds []string, decisive bool) *Mistake {
	manifests := q.intent.manifestsFor(t, kinds)
	if kinds[0] == podKind && len(q.ownersOf(t)) > 0 ||
		kinds[0] == namespaceKind && q.intent.hasNamespace(t.Name) ||
		slices.ContainsFunc(manifests, func(s sighting) bool { return s.namespace == t.Namespace }) {
		return nil
	}
	if m := q.inOtherNamespace(t, kinds); m != nil || len(manifests) > 0 && t.isNamed() {
		return m
	}
	here := filter(q.seen.of(kinds...), func(s sighting) bool { return s.isIn(t.Namespace) })
	labelled := here
	if kinds[0] == podKind {
		labelled = slices.Concat(here, q.plannedPods(t.Namespace))
	}
	if m := cmp.Or(q.inOtherKind(t, kinds[0]), q.inName(t, here), q.inSelector(t, labelled)); m != nil {
		return m
	}
	failedRelease := len(labelled) == 0 && q.intent.hasReleaseFor(wordsOf(t)...)
	if !decisive || !t.Required || failedRelease || q.intent.hasCommandFor(wordsOf(t)...) {
		return nil
	}
	known := namesOf(here)
	if t.Name == "" && t.Selector != "" && len(labelsOf(here)) > 0 {
		known = labelsOf(here)
	}
	const advice = "if it may rightly be missing, put an object check for it first"
	return doubt("there has been no %s; %s (%s)", t, offer(t.Name+t.Selector, known), advice)
}

// ownersOf returns the workloads that make, or would make, the pods of a target.
func (q *Inquiry) ownersOf(t Target) []sighting {
	return filter(q.seen.of(podOwnerKinds...), func(s sighting) bool { return s.isIn(t.Namespace) && s.makes(t) })
}

// plannedPods returns a pod for each workload in a namespace, under its name, as the real ones may have been refused.
func (q *Inquiry) plannedPods(namespace string) (pods []sighting) {
	for _, owner := range filter(q.seen.of(podOwnerKinds...), func(s sighting) bool { return s.isIn(namespace) }) {
		pods = append(pods, sighting{name: owner.name, labels: []labels.Set{owner.podLabels}})
	}
	return pods
}

func (q *Inquiry) inOtherNamespace(t Target, kinds []string) *Mistake {
	if !t.isNamed() {
		return nil
	}
	others := filter(q.seen.of(kinds...), func(s sighting) bool { return s.matches(t) })
	if kinds[0] == podKind {
		others = append(others, filter(q.seen.of(podOwnerKinds...), func(s sighting) bool { return s.makes(t) })...)
	}
	isDefault := t.Namespace == metav1.NamespaceDefault
	// A case that looks at both, as at an original and its copy, knows that there are two. But a namespace that was
	// left out is easily left out in only one of its checks.
	others = filter(others, func(s sighting) bool { return isDefault || !q.isTarget(s) })
	if len(others) == 0 {
		return nil
	}
	m := doubt("there has been no %s, but there has in the namespace %s", t, others[0].namespace)
	m.Sure = isDefault
	return m
}

// inOtherKind finds a workload that was taken for its pods, or for another kind of workload.
func (q *Inquiry) inOtherKind(t Target, kind string) *Mistake {
	var confused []string
	switch {
	case !t.isNamed():
	case kind == podKind:
		confused = podOwnerKinds
	case kind == jobKind:
		confused = []string{cronJobKind}
	case slices.Contains(workloadKinds, kind):
		confused = append(slices.Clip(workloadKinds), podKind)
	}
	for _, other := range q.seen.matching(t, confused...) {
		switch text := fmt.Sprintf("there has been no %s, but there is the %s %s", t, other.kind, other.name); {
		case kind == podKind && t.Involved:
			return slip("%s, whose pods have other names", text)
		case kind == podKind:
			return slip("%s; select its pods by their labels, %s", text, other.podLabels)
		case !q.isTarget(other) || t.Kind == AnyWorkload:
			return doubt("%s", text)
		}
	}
	return nil
}

func (q *Inquiry) inName(t Target, here []sighting) *Mistake {
	if t.Name == "" {
		return nil
	}
	text := "there has been no " + t.String()
	generated := filter(here, func(s sighting) bool { return strings.TrimSuffix(s.generateName, "-") == t.Name })
	if len(generated) > 0 {
		return slip("%s; %s", text, offer(t.Name, namesOf(generated)))
	} else if q.intent.mentions(t.Name) {
		return nil
	}
	return nearestName(text, t.Name, namesOf(here), false)
}

// inSelector finds an object that the selector would have matched, but for slips in its terms.
func (q *Inquiry) inSelector(t Target, here []sighting) *Mistake {
	terms, _ := labels.ParseToRequirements(t.Selector) // Validate has parsed it.
	for _, object := range filter(here, func(s sighting) bool { return t.Name == "" || t.Name == s.name }) {
		for _, set := range object.labels {
			var meant []string
			for _, term := range terms {
				if !term.Matches(set) {
					meant = append(meant, q.labelMeantBy(term, object.name, set))
				}
			}
			if len(meant) > 0 && !slices.Contains(meant, "") {
				return slip("there has been no %s; nearest: %s, with %s", t, object.name, strings.Join(meant, " and "))
			}
		}
	}
	return nil
}

// labelMeantBy returns the label of an object that a term of a selector is a slip for, or the empty string.
func (q *Inquiry) labelMeantBy(term labels.Requirement, name string, set labels.Set) string {
	if !demandsLabel(term) {
		return ""
	}
	values := term.ValuesUnsorted()
	vouched := func(value string) bool { return q.intent.mentionsPair(regexp.QuoteMeta(term.Key()), value) }
	if slices.ContainsFunc(values, vouched) {
		return ""
	}
	if value, has := set[term.Key()]; has {
		if len(nearTo(value, values)) > 0 {
			return term.Key() + "=" + value
		}
		return ""
	}
	isNameLabel := slices.Contains(nameLabels, term.Key())
	for _, label := range labelsOf([]sighting{{labels: []labels.Set{set}}}) {
		key, value, _ := strings.Cut(label, "=")
		nearKey := suggest.Near(term.Key(), key) || isNameLabel && slices.Contains(nameLabels, key)
		if nearKey && (len(values) == 0 || slices.Contains(values, value)) {
			return label
		}
	}
	if isNameLabel && slices.Contains(values, name) {
		return "no label " + term.Key()
	}
	return ""
}

func demandsLabel(term labels.Requirement) bool {
	demands := []selection.Operator{selection.Equals, selection.DoubleEquals, selection.In, selection.Exists}
	return slices.Contains(demands, term.Operator())
}

// isTarget reports whether one of the checks names the object.
func (q *Inquiry) isTarget(s sighting) bool {
	return slices.ContainsFunc(q.targets, func(t Target) bool {
		ofKind := strings.Contains(strings.ToLower(t.Kind), strings.ToLower(s.kind))
		return ofKind && t.isNamed() && s.isIn(t.Namespace) && s.matches(t)
	})
}

// wordsOf returns the words that a command would need to make a target.
func wordsOf(t Target) []string {
	words := strings.Fields(t.Name)
	terms, _ := labels.ParseToRequirements(t.Selector) // Validate has parsed it.
	for _, term := range terms {
		if demandsLabel(term) {
			words = append(words, term.ValuesUnsorted()...)
		}
	}
	return words
}

func namesOf(objects []sighting) (names []string) {
	for _, object := range objects {
		names = append(names, object.name)
	}
	return names
}

func containersOf(objects []sighting) (names []string) {
	for _, object := range objects {
		names = append(names, object.containers...)
	}
	return names
}

func labelsOf(objects []sighting) (pairs []string) {
	for _, object := range objects {
		for _, set := range object.labels {
			for key, value := range set {
				pairs = append(pairs, key+"="+value)
			}
		}
	}
	return distinct(pairs)
}
