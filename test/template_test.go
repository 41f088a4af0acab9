package test

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/plan"
)

func TestClustersFromOneTemplateShareNoLiveObject(t *testing.T) {
	g, ctx := withClusters(t), t.Context()
	s := openSession(t)
	defer func() { g.Expect(s.Close()).To(Succeed()) }()
	var item plan.Item
	item.Kubernetes = "1.34.3"
	prepared, err := s.Prepare(ctx, item, func(doing string) { t.Log(doing) })
	g.Expect(err).NotTo(HaveOccurred())
	kubectl := func(c *cluster.Cluster, call string) string {
		output, err := c.Kubectl(ctx, nil, strings.Fields(call)...)
		g.Expect(err).NotTo(HaveOccurred())
		return output
	}

	var origins, live [][]string
	for number := 1; number <= 2; number++ {
		images, err := prepared.NewMirror(ctx, func(_ string, err error) { t.Error(err) })
		g.Expect(err).NotTo(HaveOccurred())
		c := cluster.New(prepared.ClusterSpec(number, item.Definition.ClusterConfig(), images))
		defer func() { g.Expect(c.Destroy(context.WithoutCancel(ctx))).To(Succeed()) }()
		g.Expect(c.Create(ctx)).Error().NotTo(HaveOccurred())

		kubectl(c, "create namespace only-here")
		const uids = " --output=jsonpath={..metadata.uid}"
		origins = append(origins, strings.Fields(kubectl(c, "get namespace/kube-system"+uids)))
		live = append(live, strings.Fields(kubectl(c, "get nodes,pods,leases,events,endpointslices -A"+uids)))
		g.Expect(kubectl(c, "get nodes --output=name")).To(Equal("node/" + c.ControlPlane()))
		g.Expect(strings.Fields(kubectl(c, "get pods -A --output=jsonpath={..restartCount}"))).To(HaveEach("0"))
		g.Expect(strings.Fields(kubectl(c, "get pods -A --output=jsonpath={.items[*].spec.nodeName}"))).
			To(HaveEach(c.ControlPlane()))
		g.Expect(kubectl(c, "logs --namespace=kube-system deployment/coredns")).To(ContainSubstring("CoreDNS"))
	}
	g.Expect(origins[1]).To(Equal(origins[0]), "both come from the template")
	g.Expect(live[1]).NotTo(Or(BeEmpty(), ContainElement(BeElementOf(live[0]))))
}
