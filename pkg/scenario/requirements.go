package scenario

// Requirements are what a case needs of its cell and its cluster. A cell that differs is "not-run". An empty field is
// met by every cell.
type Requirements struct {
	Version    string `key:"version" doc:"A range of the project's versions outside which the set-up cannot work."`
	Kubernetes string `key:"kubernetes" doc:"A range of versions outside which the case's own set-up cannot work."`
	Cgroups    string `key:"cgroups" enum:"1 2 v1 v2" doc:"The version of cgroups."`
	Kernel     string `key:"kernel" doc:"A range of Linux versions, such as >=5.8."`
	Runtime    string `key:"runtime" doc:"The container runtime, with or without a range, such as containerd >=2."`

	NetworkPlugin string `key:"networkPlugin" doc:"The network plugin: kindnet, or ptp on a built node."`
	KubeProxyMode string `key:"kubeProxyMode" enum:"iptables ipvs nftables none" doc:"The mode that profile sets."`
	Architecture  string `key:"architecture" doc:"The processors, such as amd64 or arm64."`
}
