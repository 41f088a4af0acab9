package host

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/dustin/go-humanize"
	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
)

func unwell(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Level == Fine })
}

// ubuntu returns a user's desktop with 32 GiB and the default inotify limits, and the Docker on it.
// The user's programs have 60 instances open, and another user's have as many.
func ubuntu(lacks ...string) (System, engine.Engine) {
	text := func(s string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(s + "\n")} }
	files := fstest.MapFS{
		"proc/sys/kernel/osrelease":              text("6.8.0"),
		"proc/sys/kernel/hostname":               text("desk"),
		"proc/meminfo":                           text("MemTotal: 33554432 kB\nMemAvailable: 25165824 kB"),
		"proc/sys/fs/inotify/max_user_instances": text("128"),
		"proc/sys/fs/inotify/max_user_watches":   text("65536"),
		"lib/modules/6.8.0/modules.builtin":      text("kernel/net/ipv4/netfilter/ip_tables.ko"),
		"proc/self/status":                       text("Name: kuberepro\nUid: 1000\nGid: 1000"),
		"proc/7/status":                          text("Name: editor\nUid: 1000\nGid: 5"),
		"proc/8/status":                          text("Name: editor\nUid: 1001\nGid: 1000"),
		"proc/7/fd/99":                           {Mode: fs.ModeSymlink, Data: []byte("pipe:[1]")},
	}
	instance := &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("anon_inode:inotify")}
	for fd := range 60 {
		files[fmt.Sprint("proc/7/fd/", fd)], files[fmt.Sprint("proc/8/fd/", fd)] = instance, instance
	}
	s := system(false, "debian", append(lacks, "/.dockerenv", "/run/.containerenv")...)
	s.Files = files
	host := engine.Host{Name: "desk", Kernel: "6.8.0", Processors: 8, Memory: 32 * humanize.GiByte}
	return s, engine.Engine{Name: engine.Docker, Program: "/absent", Host: host}
}

func TestJobsFitUbuntusInotifyLimit(t *testing.T) {
	g := NewWithT(t)
	s, e := ubuntu()
	c := s.Capacity(t.Context(), e)
	c.Processors = 8
	g.Expect(c.Jobs()).To(Equal(3))
	g.Expect(unwell(s.Limits(e, c, 0))).To(ConsistOf(Finding{
		Level:   Warning,
		Subject: "inotify",
		State:   "max_user_instances is 128, which lowers the jobs from 8 to 3",
		Remedy:  "sudo sysctl fs.inotify.max_user_instances=576",
	}))
	g.Expect(unwell(s.Limits(e, c, 3))).To(BeEmpty())
	g.Expect(unwell(s.Limits(e, c, 4))).To(ConsistOf(HaveField("State", HaveSuffix("3 fit at once, and --jobs is 4"))))

	c.Inotify.Instances = 576
	g.Expect(c.Jobs()).To(Equal(8))
	g.Expect(unwell(s.Limits(e, c, 0))).To(BeEmpty())

	c.Inotify.InUse = 570
	g.Expect(c.Jobs()).To(Equal(1))
	g.Expect(unwell(s.Limits(e, c, 0))).To(ConsistOf(HaveField("State", HaveSuffix("a cluster may fail to start"))))
}

func TestARootlessEngineSharesTheUsersLimitsAndLoadsNoModules(t *testing.T) {
	g := NewWithT(t)
	s, e := ubuntu("/sys/module/ip_tables", "/sys/module/ip6table_nat")
	e.Rootless, s.Kubernetes = true, []string{"1.21.2", "1.34.3"}
	c := s.Capacity(t.Context(), e)
	g.Expect(c.Inotify.InUse).To(Equal(60))
	g.Expect(unwell(s.Limits(e, c, 2))).To(ConsistOf(
		HaveField("State", ContainSubstring("Kubernetes 1.21.2 on a rootless engine")),
		HaveField("Remedy", "sudo modprobe -a ip6table_nat"),
	))
}

func TestAVirtualMachineIsJudgedByItsOwnSize(t *testing.T) {
	g := NewWithT(t)
	s, e := ubuntu()
	e.Host.Name, e.Host.Memory = "colima", 2*humanize.GiByte
	c := s.Capacity(t.Context(), e)
	g.Expect(c.Jobs()).To(Equal(1))
	c.Disk = humanize.GiByte
	g.Expect(unwell(s.Limits(e, c, 0))).To(ConsistOf(
		HaveField("Remedy", HaveSuffix("colima start --memory 8")),
		HaveField("Remedy", HaveSuffix("colima start --disk 200")),
	))

	e.Name, e.Host.Memory = engine.Podman, 16*humanize.GiByte
	c = s.Capacity(t.Context(), e)
	g.Expect([]int{c.Jobs(), c.Boots()}).To(Equal([]int{3, 8}))
	g.Expect(unwell(s.Limits(e, c, 0))).To(ConsistOf(And(
		HaveField("State", ContainSubstring("is taken to be 128")),
		HaveField("Remedy", HavePrefix("podman machine ssh sudo sysctl")),
	)))
}

func TestAContainerNeedsTheNetworkOfTheEnginesHost(t *testing.T) {
	g := NewWithT(t)
	s, e := ubuntu()
	s.Has = func(string) bool { return true }
	c := s.Capacity(t.Context(), e)
	g.Expect(unwell(s.Limits(e, c, 1))).To(BeEmpty())
	e.Host.Name = "outside"
	g.Expect(unwell(s.Limits(e, c, 1))).To(ConsistOf(HaveField("Remedy", HaveSuffix("--network host"))))
}
