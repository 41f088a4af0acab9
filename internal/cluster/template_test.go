package cluster

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/template"
)

func TestWhichClustersShareATemplate(t *testing.T) {
	g, now := NewWithT(t), time.Now()
	nameAt := func(at time.Time, change func(*Spec)) string {
		spec := Spec{Name: "a", NodeImage: "node:1", Tunings: []Tuning{{Layers: &SharedLayers{List: "one"}}}}
		change(&spec)
		key, err := New(spec).templateKey(at)
		g.Expect(err).NotTo(HaveOccurred())
		return key.Name()
	}
	first := nameAt(now, func(*Spec) {})
	g.Expect(nameAt(now, func(s *Spec) { s.Name, s.Tunings[0].Layers.List = "b", "two" })).To(Equal(first))

	g.Expect(nameAt(now.Add(template.Lifetime), func(*Spec) {})).NotTo(Equal(first), "it has expired")
	for what, change := range map[string]func(*Spec){
		"image":   func(s *Spec) { s.NodeImage = "node:2" },
		"profile": func(s *Spec) { s.Profile = "featureGates: {SidecarContainers: false}" },
		"patches": func(s *Spec) { s.Patches = []string{"kind: ClusterConfiguration"} },
		"engine":  func(s *Spec) { s.Engine.Rootless = true },
	} {
		g.Expect(nameAt(now, change)).NotTo(Equal(first), what)
	}
}

func TestWhichClustersStartFromATemplate(t *testing.T) {
	const patch = `kubeadmConfigPatches: ["kind: InitConfiguration"]`
	for traits, does := range map[Traits]bool{
		{}:               true,
		{Official: true}: true,
		{Stock: true}:    false,
		{Profile: patch}: false,
		{Profile: "nodes: [{role: control-plane, " + patch + "}]"}:  false,
		{Profile: "nodes: [{role: control-plane}, {role: worker}]"}: true,
	} {
		traits.Kubernetes = "1.34.3"
		tunings, err := TuningsFor(traits)
		NewWithT(t).Expect(slices.ContainsFunc(tunings, func(t Tuning) bool { return t.FromTemplate }), err).
			To(Equal(does), "%+v", traits)
	}
}
