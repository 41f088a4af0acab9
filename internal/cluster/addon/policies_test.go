package addon

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPolicyLagsUntilALaterSyncHasEnded(t *testing.T) {
	const (
		header  = "I0102 10:00:00.000000       1 policy.go:44] "
		changed = header + "Received update for network policy: default/deny\n"
		deleted = header + "Received network policy: default/deny delete event\n"
		pod     = header + "Received update to pod: default/web\n"
		started = header + "Starting sync of iptables with version: 1\n"
		aborted = header + "Aborting sync. Failed to run iptables-restore: exit status 1\n"
		ended   = header + "sync iptables took 1s\n"
	)
	for log, want := range map[string]bool{
		"":                                  false,
		pod + started:                       false,
		changed:                             true,
		deleted:                             true,
		changed + started:                   true,
		changed + started + ended:           false,
		started + changed + ended:           true,
		changed + started + aborted + ended: true,
		changed + started + aborted + ended + started + ended: false,
	} {
		NewWithT(t).Expect(lags(log)).To(Equal(want), log)
	}
}
