package harness

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Digest changes whenever the case or one of its files does. Plans and results store it, and a stored plan or an
// unfinished run is refused once it differs.
func (c Case) Digest() string {
	if c.Folder != nil {
		return c.Folder.Digest()
	}
	hash := sha256.New()
	for _, file := range c.Needs(c.Fixes).Files {
		text, _ := readFile(c.Files, file) // Validate reports a missing file.
		fmt.Fprintf(hash, "%q", text)
	}
	c.Files, c.CauseSignatures, c.Confirm = nil, nil, "" // The last two came later, and no run depends on them.
	fmt.Fprint(hash, encoder{}.encode(reflect.ValueOf(c.Case)))
	return releasedDigest(fmt.Sprintf("sha256:%x", hash.Sum(nil)))
}

// encoder writes a case as text that depends only on what the case says. Package names, the order of fields, fields
// that are empty and the addresses of pointers are left out, so that a later release computes the same digest.
//
// A user's own step or check may keep state that changes while it runs. Such state is normally in unexported fields
// that are, or are behind, a pointer or a map, so those fields are left out too. The result of its String method
// stands in for them, and for its functions.
type encoder struct {
	visiting []uintptr // the pointers and maps above this value, to stop at a cycle
}

// encode returns the empty string for a value that is empty or left out.
func (e encoder) encode(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Interface:
		return e.encodeInterface(v)
	case reflect.Struct:
		return e.encodeStruct(v)
	case reflect.Slice, reflect.Array:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = "(" + e.encode(v.Index(i)) + ")"
		}
		return strings.Join(items, "")
	case reflect.Pointer, reflect.Map:
		return e.encodeReference(v)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return ""
	}
	switch {
	case v.IsZero():
		return ""
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	default:
		return fmt.Sprintf("%#v", v) // a number or true, without its type's name or String method
	}
}

func (e encoder) encodeInterface(v reflect.Value) string {
	if v.IsNil() {
		return ""
	}
	if v.CanInterface() {
		if worded, ok := v.Interface().(Worded); ok {
			return e.encode(reflect.ValueOf(new(worded.Unworded())).Elem())
		}
	}
	t := v.Elem().Type()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(t.Name(), "[") // Type arguments have package names.
	text := name + "{" + e.encode(v.Elem()) + "}"
	if !v.CanInterface() {
		return text
	}
	_, builtIn := v.Interface().(Declarer)
	if part, ok := v.Interface().(fmt.Stringer); ok && !builtIn && !isNil(part) {
		text += strconv.Quote(part.String())
	}
	return text
}

func (e encoder) encodeStruct(v reflect.Value) string {
	var fields []string
	for i := range v.NumField() {
		field := v.Type().Field(i)
		if !field.IsExported() && len(e.visiting) > 0 {
			continue
		}
		if text := e.encode(v.Field(i)); text != "" {
			fields = append(fields, field.Name+"("+text+")")
		}
	}
	slices.Sort(fields)
	return strings.Join(fields, "")
}

func (e encoder) encodeReference(v reflect.Value) string {
	if v.IsNil() || !v.CanInterface() || slices.Contains(e.visiting, v.Pointer()) {
		return ""
	}
	e.visiting = append(slices.Clip(e.visiting), v.Pointer())
	if v.Kind() == reflect.Pointer {
		return e.encode(v.Elem())
	}
	var entries []string
	for key, value := range v.Seq2() {
		entries = append(entries, "("+e.encode(key)+":"+e.encode(value)+")")
	}
	slices.Sort(entries)
	return strings.Join(entries, "")
}

// DigestOfSteps is Digest for the set-up, the trigger and the files that they use.
func (c Case) DigestOfSteps() string {
	return Case{Case: scenario.Case{Project: c.Project, Files: c.Files, Setup: c.Setup, Trigger: c.Trigger}}.Digest()
}

// DigestOfFix is Digest for one fix.
func (c Case) DigestOfFix(fix scenario.Fix) string {
	return Case{Case: scenario.Case{Project: c.Project, Files: c.Files, Fixes: []scenario.Fix{fix}}}.Digest()
}
