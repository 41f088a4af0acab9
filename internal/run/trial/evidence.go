package trial

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/evidence/repro"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// learnSecrets shows the case's files and steps to the redactor, before any step can print a secret from them. The
// cell does not run if the user's list of what to redact has a mistake.
func (t *Trial) learnSecrets() {
	if err := t.job.Secrets.Check(); err != nil {
		t.result.Verdict, t.result.Reason = result.Error, err.Error()
		t.judged = true
	}
	repro.LearnSecrets(t.item.Definition, t.item.Fixes(), t.newEnv())
}

// dump saves the cluster's state, and after a failure its nodes' logs too.
func (b *testbed) dump(folder string, failed bool) {
	if b.trial.job.Reused {
		return
	}
	defer b.phase(result.Collecting)()
	if !b.isControl {
		b.announce("collecting evidence")
	}
	subject := evidence.Subject{Interface: b.cluster, Ready: b.readyAt, Failed: failed, Logs: b.env.Logs()}
	b.trial.bundle.Dump(b.alive, folder, subject)
	b.dumped = true
}

// listObjects lists all that the cluster has, for the diff of a fix.
func (b *testbed) listObjects() ([]unstructured.Unstructured, error) {
	if b.trial.job.Reused {
		return nil, nil
	}
	defer b.phase(result.Collecting)()
	ctx, cancel := context.WithTimeout(b.ctx, 2*requestTimeout)
	defer cancel()
	return b.cluster.Kube().Everything(ctx)
}

func (t *Trial) writeEnvironment() error {
	supplies := t.job.Supplies
	environment := evidence.Environment{
		Kuberepro:     t.job.ToolVersion,
		Engine:        t.job.Engine.String(),
		Nodes:         t.nodes,
		Images:        t.ourImages,
		Substitutions: t.result.Substitutions,
	}
	for _, version := range slices.SortedFunc(maps.Keys(supplies.Releases), semver.Compare) {
		release := supplies.Releases[version]
		environment.Releases = append(environment.Releases, evidence.Release{
			Project:         release.Project,
			Program:         release.Program,
			Chart:           release.ChartVersion,
			ChartDigest:     release.ChartDigest,
			ManifestsDigest: release.ManifestsDigest,
		})
	}
	maps.Copy(environment.Images, t.officialImages)
	if supplies.Node.Origin == nil {
		digest, err := supplies.Node.Digest()
		if err != nil {
			return err
		}
		environment.Images[t.job.NodeImage] = digest
	}
	t.bundle.Environment(environment)
	return nil
}

// writeScript saves the steps that ran as repro.sh, with one of the fixes that were applied.
func (t *Trial) writeScript() error {
	c, shown := t.item.Definition, fixToShow(t.result.Fixes)
	setup := min(len(t.ran), len(c.Setup))
	ran := repro.Ran{
		Case: c, Result: t.result, Profile: c.ClusterConfig(), Setup: t.ran[:setup], Trigger: t.ran[setup:],
		OwnNode: t.job.Supplies.OwnNode, Addons: t.addonsOfScript(),
	}
	if i := slices.IndexFunc(c.Fixes, func(fix scenario.Fix) bool { return fix.Name == shown }); i >= 0 {
		ran.Fix = &c.Fixes[i]
	}
	script, err := repro.Script(ran, t.newEnv())
	t.bundle.Scripts(script, repro.Steps(ran, t.newEnv()))
	for i, tried := range t.result.Fixes {
		if j := slices.IndexFunc(c.Fixes, func(fix scenario.Fix) bool { return fix.Name == tried.Name }); j >= 0 &&
			(tried.Outcome == result.Recovered || tried.Outcome == result.Partial) {
			t.result.Fixes[i].Commands = repro.Cure(ran, c.Fixes[j], t.newEnv())
		}
	}
	return err
}

// fixToShow names the documented fix if it was applied. Where none is documented, it names the first that worked.
func fixToShow(fixes []result.FixResult) string {
	i := slices.IndexFunc(fixes, func(fix result.FixResult) bool { return fix.Documented })
	if i < 0 {
		i = slices.IndexFunc(fixes, func(fix result.FixResult) bool { return fix.Outcome == result.Recovered })
	}
	if i < 0 || len(fixes[i].Steps) == 0 {
		return ""
	}
	return fixes[i].Name
}
