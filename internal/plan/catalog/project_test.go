package catalog

import (
	"cmp"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

func TestAFaultyProjectIsRefusedByName(t *testing.T) {
	const start = "title: App\nmanifests: {}\n"
	read := func(text string) error {
		var p Project
		err := decode(fstest.MapFS{"project.yaml": {Data: []byte(text)}}, "project.yaml", &p)
		return cmp.Or(err, p.validate(map[string]Root{"base": {}}))
	}
	g := NewWithT(t)
	g.Expect(read(start + "versions: [{version: 1.30.0}]\nbuild: {images: [{names: [app], root: base}]}")).To(Succeed())
	for text, want := range map[string]string{
		"":                    "needs a title",
		start + "verions: []": `unknown field "verions"`,
		start + "versions: [{version: 1.0.0, kubernetes: new}]": `version range "new"`,
		// YAML reads 1.30 as 1.3.
		start + "versions: [{version: 1.30}]":                                                  "have three numbers",
		start + "versions: [{version: 1.30.0}]\nbuild: {images: [{names: [app], root: Base}]}": "nearest known: base",
	} {
		g.Expect(read(text)).To(MatchError(ContainSubstring(want)))
	}
}
