package casefile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Fault is something wrong, or with Warning something doubtful, at a place in a case folder.
type Fault struct {
	File    string
	Line    int // 0 if it is the whole file's
	Warning bool
	Message string
}

func (f Fault) String() string {
	where := f.File
	if f.Line > 0 {
		where += ":" + strconv.Itoa(f.Line)
	}
	if f.Warning {
		where += ": warning"
	}
	return where + ": " + strings.ReplaceAll(f.Message, "\n", "\n    ")
}

// Faults is all that was found in a folder.
type Faults []Fault

// Fatal reports whether any is more than a warning.
func (all Faults) Fatal() bool {
	return slices.ContainsFunc(all, func(f Fault) bool { return !f.Warning })
}

// in puts the faults in order, once each, with their files named from a folder.
func (all Faults) in(dir string) Faults {
	slices.SortStableFunc(all, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	all = slices.Compact(all)
	for i := range all {
		all[i].File = filepath.Join(dir, all[i].File)
	}
	return all
}

// place is where a mapping and its keys are in case.yaml.
type place struct {
	line int
	keys map[string]int
}

func (p *place) placed(at place) { *p = at }

// of is a key's line, or the mapping's if it lacks the key.
func (p place) of(key string) int { return cmp.Or(p.keys[key], p.line) }

func (p place) has(key string) bool { return p.keys[key] > 0 }

func (all *Faults) add(line int, format string, args ...any) {
	*all = append(*all, Fault{File: FileName, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (all *Faults) warn(line int, format string, args ...any) {
	*all = append(*all, Fault{File: FileName, Line: line, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// note adds an error, if there is one, or each of those that it joins.
func (all *Faults) note(line int, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			all.note(line, one)
		}
	} else if err != nil {
		all.add(line, "%v", err)
	}
}

var namesLine = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// inFile adds an error of a whole file, at the line that it names.
func (all *Faults) inFile(file string, err error) {
	match := namesLine.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	*all = append(*all, Fault{File: file, Line: line, Message: err.Error()[len(match[0]):]})
}
