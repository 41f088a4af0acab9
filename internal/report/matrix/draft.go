package matrix

import (
	"fmt"
	"regexp"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// WhyNoDraft says why a result is not fit to be reported upstream, in prose in which backticks mark code.
// It is empty if the result is fit, which takes a reproduction with upstream's own files.
func WhyNoDraft(r result.Result) string {
	switch {
	case r.Verdict == result.Error || r.Verdict == result.NotRun:
		return fmt.Sprintf("its verdict is %s, so nothing is known about the bug.", r.Verdict)
	case r.Verdict == result.OtherFailure:
		return "neither the symptom nor health was seen, so the set-up may never have come up. " +
			"If this other failure is the bug, make it the case's symptom."
	case r.Verdict == result.Unsupported:
		return "the cluster refused the set-up, so the symptom was never looked for."
	case r.Verdict == result.NotAffected && r.Race:
		return "the bug is a race, and an attempt that does not show it proves nothing. `--repeat` makes more."
	case r.Verdict == result.NotAffected:
		return "the symptom did not show, so there is no bug to report."
	case r.Untouched:
		return "its title and its symptom are still those that `kuberepro new` wrote. Describe your bug in `case.yaml`."
	case r.Substituted(result.ReducedChart):
		return "it ran a reduced chart of ours, which is no evidence about upstream's. " +
			"Import that with `kuberepro cache import`, and run it again."
	case r.Substituted(result.LocalImage):
		return "it ran an image of your own, which is no evidence about the release."
	default:
		return ""
	}
}

var needsOfficialImages = regexp.MustCompile(`^(.+?) has no .*, so it needs source registry$`)

// WhyNotRun explains a result that is not-run to a reader who has never used kuberepro.
func WhyNotRun(r result.Result) string {
	why := r.Reason
	if parts := needsOfficialImages.FindStringSubmatch(why); parts != nil {
		why = "that run built all its images itself, and " + parts[1] + " is available only as official images"
	}
	return "This was not run, so nothing is known: " + why + "."
}
