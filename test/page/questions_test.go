package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
)

func (b tab) eventually(get func() string) AsyncAssertion { return b.Eventually(get, "10s") }

func (b tab) cases() string {
	return b.value(`[...document.querySelectorAll(".case:not([hidden])")].map(e => e.id).join(" ")`)
}

func TestSearch(t *testing.T) {
	b := open(t)
	for query, want := range map[string]string{
		"https://github.com/argoproj/argo-workflows/issues/12980": "workflows-12980",
		"workflows v4.0.5":    "workflows-10340 workflows-12786 workflows-12980",
		"kubelet self-signed": "metrics-server-196",
		`E0101 main.go:9] Error: unknown command "/usr/local/bin/argocd-server" for "x"`: "argocd-17090",
	} {
		b.do(b.goTo(report.PageFile), chromedp.SendKeys("[name=text]", query))
		b.Expect(b.cases()).To(Equal(want), query)
	}
}

func TestBackUndoesOneChoice(t *testing.T) {
	b := open(t)
	all := b.cases()
	b.do(chromedp.SendKeys("[name=text]", "a-test"), chromedp.Click("[value=error]"))
	b.Expect(b.value("location.search")).To(Equal("?text=a-test&hide=error"))
	b.do(chromedp.Click("#a-test .fixes a"))
	b.Expect(b.value("location.hash")).To(HaveSuffix("/mend"))
	b.Expect(b.visible("dialog")).To(ContainSubstring("The cause is inferred"))
	shared := b.value("location.search + location.hash")

	b.value("history.back()")
	b.eventually(func() string { return b.visible("dialog") }).Should(BeEmpty())
	b.value("history.back()")
	b.eventually(func() string { return b.visible(".grid tbody th") }).Should(Equal("1.0.0|2.0.0|3.0.0"))
	b.Expect(b.value(`document.querySelector("[value=error]").checked`)).To(Equal("true"))
	b.value("history.back()")
	b.eventually(b.cases).Should(Equal(all))
	b.Expect(b.value(`document.querySelector("[name=text]").value`)).To(BeEmpty())

	b.do(chromedp.Navigate("about:blank"), b.goTo(report.PageFile+shared))
	b.Expect(b.visible("dialog h4")).To(ContainSubstring("After mend"))
	b.do(chromedp.KeyEvent(kb.Escape))
	b.eventually(func() string { return b.value("location.search + location.hash") }).
		Should(Equal("?text=a-test&hide=error"))
	b.Expect(b.visible(".grid tbody th")).To(Equal("1.0.0|2.0.0"))
}

func TestTheUpgradeViewAgreesWithTheCommand(t *testing.T) {
	b, cells := open(t), results(t).Cells
	versions := map[string][]string{}
	for _, cell := range cells {
		versions[cell.Project] = append(versions[cell.Project], cell.Version)
		versions[matrix.KubernetesItself] = append(versions[matrix.KubernetesItself], cell.Kubernetes)
	}
	delete(versions, "")
	for project, all := range versions {
		all = slices.Compact(slices.Sorted(slices.Values(all)))
		for i, from := range all {
			for _, to := range all[i+1:] {
				advice, want := matrix.Upgrade{Project: project, From: from, To: to}.Advise(cells), []string{}
				for kind, bugs := range map[string][]matrix.Bug{
					"bad-good": advice.Fixed, "good-bad": advice.Introduced, "bad-bad": advice.Remains,
					"good-good": advice.Unaffected, "untested": advice.Untested,
				} {
					for _, bug := range bugs {
						want = append(want, kind+":"+bug.Case)
					}
				}
				got := b.value(fmt.Sprintf(`(go("?of=%s&from=%s&to=%s"), [...document.querySelectorAll("#advice li")]
					.map(e => e.parentElement.dataset.kind + ":" + e.firstChild.textContent).join(" "))`,
					project, from, to))
				b.Expect(strings.Fields(got)).To(ConsistOf(want), "%s from %s to %s", project, from, to)
			}
		}
	}
	b.do(b.goTo(report.PageFile + "?of=argo-cd&from=2.12.3&to=3.1.16"))
	b.shoot("upgrade")
}
