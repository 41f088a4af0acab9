package run

import (
	"sigs.k8s.io/yaml"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// load is what cells take of a runner's Jobs and Inotify.
type load struct{ jobs, inotify int }

func (l load) plus(other load) load  { return load{l.jobs + other.jobs, l.inotify + other.inotify} }
func (l load) minus(other load) load { return load{l.jobs - other.jobs, l.inotify - other.inotify} }

func (r *Runner) fits(l load) bool {
	return l.jobs <= r.Jobs && (r.Inotify == 0 || l.inotify <= r.Inotify)
}

// loadOf returns what a cell takes while it runs.
func (r *Runner) loadOf(item plan.Item) load {
	l := loadOfClusters(item, clustersAtOnce(item))
	if !r.Adapt {
		l.jobs = 1
	}
	return l
}

// hasRoomAhead reports whether all the cells fit at once, each with one more cluster that it creates ahead.
func (r *Runner) hasRoomAhead(items []plan.Item) bool {
	var all load
	for _, item := range items {
		all = all.plus(loadOfClusters(item, clustersAtOnce(item)+1))
	}
	return r.fits(all)
}

// maxLanes keeps a cell of many fixes from taking a large host for itself.
const maxLanes = 3

// roomForLanes returns how many later clusters each cell may use beside its first, so that all the cells fit at once.
func (r *Runner) roomForLanes(items []plan.Item) int {
	for lanes := maxLanes; lanes > 0; lanes-- {
		var all load
		for _, item := range items {
			all = all.plus(loadOfClusters(item, clustersAtOnce(item)*min(lanes+1, item.Clusters())))
		}
		if r.fits(all) {
			return lanes
		}
	}
	return 0
}

// clustersAtOnce returns how many clusters a cell is expected to hold at a time, besides one that it creates ahead.
func clustersAtOnce(item plan.Item) int {
	if item.Control && len(item.Fixes()) > 0 && item.Definition.Expect.For(item.Cell).Is == result.Reproduced {
		return 2
	}
	return 1
}

func loadOfClusters(item plan.Item, clusters int) load {
	var config struct{ Nodes []struct{} }
	_ = yaml.Unmarshal([]byte(item.Definition.ClusterConfig()), &config) // A planned case is valid.
	return load{clusters, clusters * engine.InotifyFor(len(config.Nodes))}
}
