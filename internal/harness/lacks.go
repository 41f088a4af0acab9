package harness

import (
	"regexp"
	"slices"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// This file warns of what a case seems to count on, and its cluster will not give it.

// PortForwards declares that the check reaches a pod through a port-forward.
func (d *Declaration) PortForwards() {
	d.later(func(c Case, _ *catalog.Catalog) {
		if d.all.hasPolicy(c) {
			d.Warn("", "this request goes through a port-forward, which no NetworkPolicy applies to; "+
				"to test a policy, send it from a pod with exec")
		}
	})
}

func (all *inventory) hasPolicy(c Case) bool {
	if all.policy == nil {
		all.policy = new(len(c.Needs(c.Fixes).AddonsIn(c.Files, addon.NetworkPolicy)) > 0)
	}
	return *all.policy
}

// FailsPulls declares that the step makes pulls of an image fail.
func (d *Declaration) FailsPulls() { d.all.failsPulls = true }

var pullFailure = regexp.MustCompile(`ErrImagePull|ImagePullBackOff|Failed to pull image`)

func (c Case) validateLacks(d *Declaration, known *catalog.Catalog) {
	for i, name := range c.Addons {
		oneOf(d.item("addons", i), "add-on", name, addon.All...)
	}
	for name, other := range c.StandIns {
		if !image.Valid(name) || !image.Valid(other) {
			d.Refuse("standIns", "%q and %q must both be names of images", name, other)
		}
	}
	project := known.Projects[c.Project]
	isServed := slices.Contains(c.Addons, addon.Ingress) || project != nil && project.ServesIngresses
	if !isServed && len(c.Needs(c.Fixes).AddonsIn(c.Files, addon.Ingress)) > 0 {
		d.Warn("addons", "the case has an Ingress, and nothing serves it or gives it an address; "+
			"if that matters, write addons: [ingress]")
	}
	if len(c.MissingImages) == 0 && !d.all.failsPulls && pullFailure.MatchString(c.Symptom.String()) {
		d.Warn("symptom", "an image that cannot be pulled makes the cell an error, and a stand-in answers to any tag; "+
			"list the image under missingImages")
	}
}
