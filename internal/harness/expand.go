package harness

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness/variables"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Expanded returns a copy of a built-in step or check in which every text has the values of its variables. It is the
// one place that does this, and its result must not be expanded again. The steps and checks inside the copy are left
// as they are, since they are expanded when they run. A user's own type is returned unchanged.
//
// A field's tag lang says how a value is quoted there:
//
//	(no tag)  plain text
//	regexp    a regular expression
//	cel       a CEL expression
//	shell     a script, or in a list the words of a command, of which one may be a script for sh -c
//	none      never expanded; neither is a field with the tag file, since files are gathered before a cell starts
//
// The error names a variable that has no value yet. The copy then still has all the others replaced.
func Expanded[T fmt.Stringer](e *Env, part T) (T, error) {
	var firstErr error
	expanded := rewriter{text: func(f field, text string) string {
		text, err := e.expandField(f, text)
		firstErr = cmp.Or(firstErr, err)
		return text
	}}.part(part)
	return expanded.(T), firstErr
}

func (e *Env) expandField(f field, text string) (string, error) {
	expanded, err := variables.Replace(text, f.language, e.variable)
	for _, name := range variables.Names(text, f.language) {
		_, isSet := e.variable(name)
		forShell := f.language == variables.Shell || f.inCommand && script.Sets(text, name)
		if !isSet && !forShell && variableName.MatchString(name) {
			return expanded, OwnError{fmt.Errorf("the variable ${%s} is not set: no step has captured it yet", name)}
		}
	}
	if err != nil {
		return expanded, OwnError{err}
	}
	return expanded, nil
}

// Describe returns what a step or a check says of itself once it is expanded. It takes one that is not expanded yet.
func (e *Env) Describe(part fmt.Stringer) string {
	if !isBuiltIn(part) {
		return e.Expand(part.String())
	}
	if step, ok := part.(interface{ AsRun(*Env) scenario.Step }); ok && len(e.Releases) > 0 {
		part = step.AsRun(e)
	}
	return rewriter{
		text: func(f field, text string) string {
			text, _ = e.expandField(f, text) // A variable without a value is shown by its name.
			return text
		},
		inner: func(part fmt.Stringer) fmt.Stringer { return description{text: e.Describe(part)} },
	}.part(part).String()
}

// description stands in for a step or a check inside one that is only described.
type description struct {
	scenario.Step
	scenario.Check
	text string
}

func (d description) String() string { return d.text }

func isBuiltIn(part fmt.Stringer) bool {
	_, declares := part.(Declarer)
	return declares && !isNil(part) && !embeds(part)
}

// field is where a text stands in a step or a check.
type field struct {
	key       string // in case.yaml
	language  variables.Language
	inCommand bool // the text is a word of a command, and may carry a script for later, as a patch does
}

// rewriter copies a built-in step or check, and passes each of its exported texts through a function.
type rewriter struct {
	text  func(f field, text string) string
	inner func(part fmt.Stringer) fmt.Stringer // for the steps and checks inside; nil leaves them
}

func (r rewriter) part(part fmt.Stringer) fmt.Stringer {
	if !isBuiltIn(part) {
		return part
	}
	// A step that is a string has no field to tag, and is a script.
	return r.value(reflect.ValueOf(part), field{language: variables.Shell}).Interface().(fmt.Stringer)
}

func (r rewriter) value(v reflect.Value, f field) reflect.Value {
	if v.IsZero() && v.Kind() != reflect.Struct {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	switch v.Kind() {
	case reflect.String:
		copied.SetString(r.text(f, v.String()))
	case reflect.Pointer:
		copied.Set(reflect.New(v.Type().Elem()))
		copied.Elem().Set(r.value(v.Elem(), f))
	case reflect.Interface:
		if part, ok := v.Interface().(fmt.Stringer); ok && r.inner != nil {
			copied.Set(reflect.ValueOf(r.inner(part)))
		}
	case reflect.Slice:
		copied.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			copied.Index(i).Set(r.value(v.Index(i), f.item(v, i)))
		}
	case reflect.Map:
		copied.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			copied.SetMapIndex(r.value(key, f), r.value(value, f))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if declared := v.Type().Field(i); declared.IsExported() {
				copied.Field(i).Set(r.field(v.Field(i), declared))
			}
		}
	}
	return copied
}

// field rewrites a field of a struct. The tag ifEmpty gives the variable that an empty field stands for.
func (r rewriter) field(v reflect.Value, declared reflect.StructField) reflect.Value {
	name := strings.ToLower(declared.Name[:1]) + declared.Name[1:]
	f := field{
		key:      cmp.Or(strings.TrimSuffix(declared.Tag.Get("key"), "!"), name),
		language: variables.Language(declared.Tag.Get("lang")),
	}
	if variable := declared.Tag.Get("ifEmpty"); variable != "" && v.IsZero() {
		return r.value(reflect.ValueOf(variable), field{key: f.key})
	}
	if f.language == variables.None || declared.Tag.Get("file") != "" {
		return v
	}
	return r.value(v, f)
}

// item returns the field for one item of a list.
func (f field) item(list reflect.Value, i int) field {
	if words, ok := list.Interface().([]string); ok && f.language == variables.Shell && i != variables.ScriptIn(words) {
		return field{key: f.key, inCommand: true}
	}
	return f
}
