package condition

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAConditionInWords(t *testing.T) {
	for expression, want := range map[string]string{
		`object.a == "E" && object.m.matches("a.")`: "'a' is 'E' and 'm' matches 'a.'",
		`!(object.a == 1 && object.b)`:              "('a' is not '1', or 'b' is false)",
		`!(object.a < 1 || has(object.b))`:          "'a' is at least '1' and 'b' is not set",
		`object.phase in ["A", "B"]`:                "'phase' is among 'A', 'B'",
		`!object.l.exists(m, m.p == "")`:            "'l' has no item (where 'p' is empty)",
		`object.l.all(n, n > 0)`:                    "'l' has no item (where it is at most '0')",
		`object.?status.n.orValue(0) != 3`:          "'status.n' ('0' if unset) is not '3'",
		`size(object.labels["a.b/c"]) >= 2`:         "the size of 'labels.a.b/c' is at least '2'",
		`object.status.code / 100 == 2`:             "'object.status.code / 100' is '2'",
		`object.this is no expression at all`:       "object.this is no expression at all",
	} {
		words := Variable{Name: "object"}.Where(expression).Words()
		NewWithT(t).Expect(words).To(Equal(" where "+strings.ReplaceAll(want, "'", "`")), expression)
	}
}

func TestTheFieldsThatAConditionReads(t *testing.T) {
	c := Variable{Name: "o"}.Where(`o.spec.c[0].v.exists(m, m.p == o.?data["a.b"].orValue("")) && other.x`)
	NewWithT(t).Expect(c.Reads()).To(Equal([][]string{{"spec", "c", "v", "p"}, {"data", "a.b"}}))
}
