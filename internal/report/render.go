package report

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Comparison is how results differ from those of an earlier run.
type Comparison struct {
	Changes []string
	History matrix.History // empty unless a history is kept
}

// view is what every rendering starts from.
type view struct {
	Runs    []result.Run
	Totals  totals
	Cases   []*matrix.Case
	Against *Comparison
}

func viewOf(results result.Results, against *Comparison) view {
	cases := matrix.Cases(results.Cells)
	return view{Runs: results.Runs, Totals: countCells(cases), Cases: cases, Against: against}
}

// Render returns the files of a run folder. The comparison may be nil.
func Render(results result.Results, against *Comparison) (map[string][]byte, error) {
	v := viewOf(results, against)
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	errJSON := encoder.Encode(results)
	junit, errJUnit := v.junit()
	files := map[string][]byte{
		ResultsFile: data.Bytes(),
		MatrixFile:  v.markdown(),
		SVGFile:     v.svg(),
		PageFile:    v.page(),
		JUnitFile:   junit,
	}
	var errHistory error
	if against != nil && len(against.History.Nights) > 0 {
		files[HistoryFile], errHistory = json.Marshal(against.History)
	}
	return files, errors.Join(errJSON, errJUnit, errHistory)
}
