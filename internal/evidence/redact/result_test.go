package redact_test

import (
	"encoding/json"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// fill gives every list one item and every pointer a value, and sets each text that a cluster or a step may have given.
func fill(v reflect.Value, name, text string) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name, text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), name, text)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				fill(v.Field(i), field.Name, text)
			}
		}
	case reflect.String:
		switch name {
		case "Reason", "Observed", "Steps", "Check", "Seen", "Detail", "Says", "Output", "Message", "Commands":
			v.SetString(text)
		}
	}
}

func TestNoPartOfAResultKeepsASecret(t *testing.T) {
	g := NewWithT(t)
	const secret = "Zq1correct-horse9"
	var res result.Result
	fill(reflect.ValueOf(&res).Elem(), "", "it printed "+secret)
	secrets := redact.New(redact.FromEnvironment(nil))
	secrets.Add(secret)
	g.Expect(json.Marshal(secrets.Result(res))).NotTo(ContainSubstring(secret))
	g.Expect(res.Fixes[0].Control.Observed).To(ContainSubstring(secret), "the original stays as it is")
}
