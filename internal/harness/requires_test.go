package harness_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestRequirements(t *testing.T) {
	g, cell := NewWithT(t), result.Cell{Version: "2.0.0", Kubernetes: "1.29.4"}
	platform := result.Platform{
		Cgroups: "1", Kernel: "5.15.153.1-microsoft-standard-WSL2", Runtime: "containerd 1.6.20~ds1",
		NetworkPlugin: "ptp", KubeProxyMode: "iptables", Architecture: "amd64",
	}
	requiring := func(r scenario.Requirements) harness.Case {
		return harness.Case{Case: scenario.Case{Project: "shop", Requires: r}}
	}
	for wants, unmet := range map[scenario.Requirements]string{
		{}:               "",
		{Version: "2.x"}: "",
		{Cgroups: "v1", Kernel: ">=5.8", Runtime: "containerd<2", Architecture: "x86_64"}: "",
		{Runtime: "Containerd", NetworkPlugin: "PTP", KubeProxyMode: "iptables"}:          "",

		{Version: ">=3"}:            "requires shop >=3, and this cell has shop 2.0.0",
		{Kubernetes: ">=1.30"}:      "requires Kubernetes >=1.30, and this cell has Kubernetes 1.29.4",
		{Cgroups: "2"}:              "requires cgroup v2, and this cell has cgroup v1",
		{Kernel: ">=6"}:             "requires Linux >=6, and this cell has Linux 5.15.153.1-",
		{Runtime: "containerd >=2"}: "has the runtime containerd 1.6.20",
		{Runtime: "cri-o"}:          "requires the runtime cri-o",
		{NetworkPlugin: "kindnet"}:  "has the network plugin ptp",
		{KubeProxyMode: "ipvs"}:     "has kube-proxy's mode iptables",
		{Architecture: "aarch64"}:   "requires the architecture arm64",
	} {
		reason := requiring(wants).Unmet(cell, platform, true)
		g.Expect(reason).To(ContainSubstring(unmet), "%+v", wants)
		if unmet == "" {
			g.Expect(reason).To(BeEmpty(), "%+v", wants)
		}
	}

	plugin := requiring(scenario.Requirements{NetworkPlugin: "kindnet"})
	g.Expect(plugin.Unmet(cell, result.Platform{}, false)).To(BeEmpty(), "it is not known before there is a cluster")
	g.Expect(plugin.Unmet(cell, result.Platform{}, true)).To(HaveSuffix("(unknown)"))
}
