package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/pkg/result"
)

var (
	leadingNumbers = regexp.MustCompile(`^\d+(\.\d+){0,2}`) // of a version such as 6.1.0-18-amd64
	nameAndRange   = regexp.MustCompile(`^([A-Za-z-]*)\s*(.*)$`)
	// goArchitectures has Go's names for those that uname prints.
	goArchitectures = map[string]string{"x86_64": "amd64", "aarch64": "arm64"}
)

// requirement is one that a case has, beside what a cell has.
type requirement struct {
	what, wanted, have string
	met                bool
}

func (c Case) requirements(cell result.Cell, p result.Platform) []requirement {
	equal := func(what, wanted, have string) requirement {
		return requirement{what, wanted, have, strings.EqualFold(wanted, have)}
	}
	wants := c.Requires
	runtime, version, _ := strings.Cut(p.Runtime, " ")
	wanted := nameAndRange.FindStringSubmatch(strings.Join(strings.Fields(wants.Runtime), " "))
	return []requirement{
		{c.Project + " ", wants.Version, cell.Version, semver.Satisfies(cell.CountsAs(), wants.Version)},
		{"Kubernetes ", wants.Kubernetes, cell.Kubernetes, semver.Satisfies(cell.Kubernetes, wants.Kubernetes)},
		equal("cgroup v", strings.TrimPrefix(wants.Cgroups, "v"), p.Cgroups),
		{"Linux ", wants.Kernel, p.Kernel, semver.Satisfies(leadingNumbers.FindString(p.Kernel), wants.Kernel)},
		{
			"the runtime ", wants.Runtime, p.Runtime,
			strings.EqualFold(wanted[1], runtime) && semver.Satisfies(leadingNumbers.FindString(version), wanted[2]),
		},
		equal("the network plugin ", wants.NetworkPlugin, p.NetworkPlugin),
		equal("kube-proxy's mode ", wants.KubeProxyMode, p.KubeProxyMode),
		equal("the architecture ", cmp.Or(goArchitectures[wants.Architecture], wants.Architecture), p.Architecture),
	}
}

// Unmet says which of the case's requirements a cell does not meet, or returns "". Until the platform is whole, as it
// is once there is a cluster, its empty fields meet any requirement.
func (c Case) Unmet(cell result.Cell, platform result.Platform, whole bool) string {
	var reasons []string
	for _, r := range c.requirements(cell, platform) {
		if r.wanted != "" && !r.met && (r.have != "" || whole) {
			const format = "the case requires %[1]s%[2]s, and this cell has %[1]s%[3]s"
			reasons = append(reasons, fmt.Sprintf(format, r.what, r.wanted, cmp.Or(r.have, "(unknown)")))
		}
	}
	return strings.Join(reasons, "; ")
}

func (c Case) validateRequirements(d *Declaration) {
	wants := c.Requires
	d.constraint("version", wants.Version)
	if wants.Version != "" && c.Project == "" {
		d.Refuse("version", "version is that of a project; name the project, or write kubernetes")
	}
	d.constraint("kubernetes", wants.Kubernetes)
	d.constraint("kernel", wants.Kernel)
	runtime := nameAndRange.FindStringSubmatch(strings.Join(strings.Fields(wants.Runtime), " "))
	d.constraint("runtime", runtime[2])
	if wants.Runtime != "" && runtime[1] == "" {
		d.Refuse("runtime", "start with the runtime's name, as in containerd >=2")
	} else if wants.Runtime != "" && !strings.EqualFold(runtime[1], "containerd") {
		d.Warn("runtime", "kind's nodes have containerd, so no cell will run")
	}
	if plugin := strings.ToLower(wants.NetworkPlugin); plugin != "" && plugin != "kindnet" && plugin != "ptp" {
		d.Warn("networkPlugin", "clusters have kindnet or ptp, so no cell will run")
	}
	if wants.Cgroups != "" {
		oneOf(d, "cgroups", wants.Cgroups, "1", "2", "v1", "v2")
	}
	if mode := wants.KubeProxyMode; mode != "" && mode != "iptables" && !strings.Contains(c.ClusterConfig(), mode) {
		d.Warn("kubeProxyMode", "no cell will run unless profile names a kind configuration with "+
			"networking: {kubeProxyMode: %s}", mode)
	}
}
