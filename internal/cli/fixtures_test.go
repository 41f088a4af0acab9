package cli

// The script commands in this file make the inputs that would otherwise take a real run.

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kuberepro/kuberepro/internal/artifact/pull"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// writeBundle writes the evidence bundle of a cell that did not run.
func writeBundle(ts *testscript.TestScript, args []string) {
	ts.Check(evidence.Finish(ts.MkAbs(args[0]), result.Result{Verdict: result.NotRun}, nil, nil))
}

// writeShard writes the run folder of one shard of a plan, in which each cell has the verdict that the plan expects.
// The optional last argument changes the first cell: its run was killed, or its bug did not show.
func writeShard(ts *testscript.TestScript, args []string) {
	listing, err := plan.ReadListing(ts.MkAbs(args[0]))
	ts.Check(err)
	number, err := strconv.Atoi(args[1])
	ts.Check(err)

	run := result.Run{ID: "shard-" + args[1], Started: time.Now(), ToolVersion: "test", Source: "build"}
	var cells []result.Result
	for _, listed := range listing.Cells {
		if listed.Shard == number {
			cells = append(cells, result.Result{
				Run: run.ID, ID: listed.ID, Attempt: 1, Cell: listed.Cell, CaseDigest: listed.CaseDigest,
				Title: listed.Title, Verdict: listed.Expected, Expected: listed.Expected, Started: run.Started,
			})
		}
	}
	if len(cells) == 0 {
		ts.Fatalf("%s has no cell in shard %d", args[0], number)
	}
	first := &cells[0]
	for _, change := range args[3:] {
		switch change {
		case "unfinished":
			first.Verdict = result.NotRun
			first.Reason = result.Unfinished
		case "fixed":
			first.Verdict = result.NotAffected
			first.Expected = result.Reproduced
		default:
			ts.Fatalf("unknown change %q", change)
		}
	}
	results := result.Results{SchemaVersion: result.SchemaVersion, Runs: []result.Run{run}, Cells: cells}
	ts.Check(report.Folder(ts.MkAbs(args[2])).Write(results, nil))
}

// serve serves a folder on loopback until the script ends, and sets $SERVER to its URL.
func serve(ts *testscript.TestScript, args []string) {
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0]))))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.URL)
}

// publish starts a registry that has a small image under each full name, and makes it the mirror of all registries.
func publish(ts *testscript.TestScript, refs []string) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	ts.Defer(server.Close)
	host := server.Listener.Addr().String()
	ts.Setenv(pull.MirrorVariable, host)
	for _, ref := range refs {
		img, err := random.Image(64, 1)
		ts.Check(err)
		at, err := name.ParseReference(host + "/" + ref)
		ts.Check(err)
		ts.Check(remote.Write(at, img))
	}
}
