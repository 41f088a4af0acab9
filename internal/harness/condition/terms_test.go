package condition

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAConditionIsSplitForGrep(t *testing.T) {
	for expression, want := range map[string]struct {
		terms []Term
		rest  []string
	}{
		`object.status.phase == "Error" && object.status.message.matches("a.*b")`: {
			terms: []Term{{".status.phase", "^Error$", "Error"}, {".status.message", "a.*b", ""}},
		},
		`object.data["a.b"] in ["1.0", "x"]`: {terms: []Term{{`.data.a\.b`, `^(1\.0|x)$`, ""}}},
		`!object.ok && object.items[0].on`: {
			terms: []Term{{".ok", "^false$", ""}, {".items[0].on", "^true$", ""}},
		},
		`object.l.exists(c, c.a.endsWith("z"))`: {terms: []Term{{".l[*].a", "z$", ""}}},
		`object.l.exists(c, c.type == "Ready" && c.status == "True")`: {
			terms: []Term{{`.l[?(@.type=="Ready")].status`, "^True$", "True"}},
		},
		`object.l.exists(c, c.n > 1 && c.a == 2)`: {
			terms: []Term{{".l[*].a", "^2$", "2"}},
			rest:  []string{"`l` has an item (where `n` is above `1` and `a` is `2`)"},
		},
		`object.l.exists(c, c.n == 1 && c.a == 2)`: { // Two items could meet one term each.
			terms: []Term{{".l[*].n", "^1$", "1"}, {".l[*].a", "^2$", "2"}},
			rest:  []string{"`l` has an item (where `n` is `1` and `a` is `2`)"},
		},
		`object.a == 1 || object.b == 2`:          {rest: []string{"(`a` is `1`, or `b` is `2`)"}},
		`!object.l.exists(c, c.a == 1)`:           {rest: []string{"`l` has no item (where `a` is `1`)"}},
		`object.a != "x" && object.a == object.b`: {rest: []string{"`a` is not `x`", "`a` is `b`"}},
		`object.a in object.b && size(object.a) > 1`: {
			rest: []string{"`a` is among `b`", "the size of `a` is above `1`"},
		},
	} {
		terms, rest := object.Where(expression).Terms()
		NewWithT(t).Expect(terms).To(Equal(want.terms), expression)
		NewWithT(t).Expect(rest).To(Equal(want.rest), expression)
	}
}

func TestOnlyAFieldThatMustBeMissingIsUnset(t *testing.T) {
	where := object.Where(`!has(object.a.b) && has(object.c) && !object.d && (!has(object.e) || object.f)`)
	_, rest := where.Terms()
	NewWithT(t).Expect(where.Unset()).To(Equal(map[string]string{rest[0]: ".a.b"}))
}
