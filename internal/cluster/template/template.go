// Package template is a control plane that kubeadm has initialized, from which other clusters start.
//
// A template has the control plane's files and etcd's data, without any object that belongs to one running cluster.
// Each cluster gets a copy with its own name, address and certificates, and a new Node and new pods.
package template

import (
	"encoding/json"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Lifetime is how long a template is used. kubeadm's certificates are valid for a year.
const Lifetime = 30 * 24 * time.Hour

// Identity is what differs between the control planes of two clusters.
type Identity struct {
	Cluster string     `json:"cluster"`
	Address netip.Addr `json:"address"`
}

// Node returns kind's name for the control plane.
func (i Identity) Node() string { return i.Cluster + "-control-plane" }

// Template is read from a cluster by Clear and then ReadFiles.
type Template struct {
	Origin Identity     `json:"origin"`
	Node   corev1.Node  `json:"node"`
	Pods   []corev1.Pod `json:"pods"` // that controllers had put on the control plane
	Files  []File       `json:"files"`
}

const fileName = "template.json"

// Save writes the template into a folder. Only this user can read it, since it has the keys of its clusters.
func (t *Template) Save(dir string) error {
	data, err := json.Marshal(t)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, fileName), data, 0o600))
}

// Load reads what Save wrote.
func Load(dir string) (*Template, error) {
	data, err := os.ReadFile(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	t := &Template{}
	return t, json.Unmarshal(data, t)
}

// rename replaces the origin's name and address in a text.
func (t *Template) rename(text []byte, to Identity) []byte {
	address := regexp.MustCompile(`\b` + regexp.QuoteMeta(t.Origin.Address.String()) + `\b`)
	renamed := strings.ReplaceAll(string(text), t.Origin.Cluster, to.Cluster)
	return []byte(address.ReplaceAllLiteralString(renamed, to.Address.String()))
}
