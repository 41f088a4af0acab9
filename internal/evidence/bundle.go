// Package evidence writes a cell's bundle: what was done, what was seen, and the state of each cluster.
// Everything is redacted before it reaches the disk.
package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/judge"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Names in a bundle. guide.md lists all of them.
const (
	TimelineFile = "timeline.jsonl" // one Entry per line
	ScriptFile   = "repro.sh"
	DraftFile    = "issue.md"
	ReviewFile   = "review.md" // what to reread in the draft and the script
	stepsFile    = "steps.sh"  // the set-up and the trigger, to be pasted
	cutsFile     = "cuts.txt"
)

// AtVerdict names the folder of a cluster's state at the verdict.
func AtVerdict(cluster int) string { return fmt.Sprintf("cluster-%d/at-verdict", cluster) }

// AtEnd names the folder of a cluster's last state.
func AtEnd(cluster int, isControl bool) string {
	if isControl {
		return fmt.Sprintf("cluster-%d/at-end-as-control", cluster)
	}
	return fmt.Sprintf("cluster-%d/at-end", cluster)
}

// Bundle is a cell's folder, while the cell runs. After a write fails it writes no more, and Err returns why.
type Bundle struct {
	dir     string
	secrets *redact.Redactor

	mu      sync.Mutex
	written map[string]bool
	closed  bool
	err     error

	applying sync.Mutex
	applied  map[string]string // from the text of an applied file to its name in the bundle
}

// Entry is a line of the timeline: something begun, a file handed to the cluster, or a round of observations.
type Entry struct {
	At      time.Time    `json:"at"`
	Cluster int          `json:"cluster,omitempty"` // its number, since several may be in use at once
	Doing   string       `json:"doing,omitempty"`
	Applied string       `json:"applied,omitempty"`
	Round   *judge.Round `json:"round,omitempty"`
}

// Open starts a bundle.
func Open(dir string, secrets *redact.Redactor) (*Bundle, error) {
	b := &Bundle{dir: dir, secrets: secrets, written: map[string]bool{}, applied: map[string]string{}}
	return b, os.MkdirAll(dir, 0o755)
}

// Err returns the first failure to write.
func (b *Bundle) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.err
}

// Write adds a file.
func (b *Bundle) Write(name, text string) { b.store(name, b.secrets.String(text), os.O_TRUNC) }

// Scripts adds repro.sh and steps.sh. Their commands and files are already redacted, so it looks only for what it can
// replace without breaking the quoting.
func (b *Bundle) Scripts(whole, steps string) {
	for name, text := range map[string]string{ScriptFile: whole, stepsFile: steps} {
		b.store(name, b.secrets.Known(b.secrets.Tokens(text)), os.O_TRUNC)
	}
}

var unsafeInName = regexp.MustCompile(`[^\w./+-]`)

// store writes text that is already redacted. It limits file names to what every system and GitHub's artifacts accept.
func (b *Bundle) store(name, text string, flag int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err != nil || b.closed { // Helm cannot be stopped, and may log after Close
		return
	}
	name = unsafeInName.ReplaceAllString(b.secrets.Known(name), "_")
	b.written[name] = true
	if err := writeFile(b.dir, name, strings.TrimSuffix(text, "\n")+"\n", flag); err != nil {
		b.err = fmt.Errorf("writing the evidence: %w", err)
	}
}

func writeFile(dir, name, text string, flag int) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if name == ScriptFile {
		mode = 0o755
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// Add appends to the timeline.
func (b *Bundle) Add(entry Entry) {
	entry.At = time.Now().UTC()
	entry.Doing = b.secrets.String(entry.Doing)
	if entry.Round != nil {
		round := *entry.Round
		round.Symptom.Seen = b.secrets.String(round.Symptom.Seen)
		round.Healthy.Seen = b.secrets.String(round.Healthy.Seen)
		if round.Improves != nil {
			seen := b.secrets.String(round.Improves.Seen)
			round.Improves = &result.Observation{Truth: round.Improves.Truth, Seen: seen}
		}
		entry.Round = &round
	}
	b.store(TimelineFile, encode(entry, ""), os.O_APPEND)
}

func encode[T Entry | Environment | result.Result](value T, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // none of these has a field that cannot be encoded
	return text.String()
}

// Applied keeps a file that a step hands to the cluster, once however often it is applied.
func (b *Bundle) Applied(name, text string) {
	if text == "" {
		return
	}
	b.applying.Lock()
	defer b.applying.Unlock()
	if _, kept := b.applied[text]; !kept {
		b.applied[text] = fmt.Sprintf("applied/%02d-%s", len(b.applied)+1, path.Base(name))
		b.Write(b.applied[text], b.secrets.Manifests(text))
	}
	b.Add(Entry{Applied: b.applied[text]})
}

// HelmLog keeps a line of Helm's debug output, which often has the cause that its error leaves out.
func (b *Bundle) HelmLog(line string) {
	b.store("helm.log", time.Now().UTC().Format(time.RFC3339)+" "+b.secrets.String(line), os.O_APPEND)
}

// Close redacts every file again, since a value may have turned out to be a secret after it was written.
func (b *Bundle) Close() error {
	b.mu.Lock()
	names := slices.Sorted(maps.Keys(b.written))
	b.mu.Unlock()
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(b.dir, name))
		if err != nil {
			return errors.Join(b.Err(), err)
		}
		if text := b.secrets.Again(string(data)); text != string(data) {
			b.store(name, text, os.O_TRUNC)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	return b.err
}
