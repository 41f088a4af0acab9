// Command kuberepro reproduces Kubernetes bug reports on real clusters.
package main

import (
	"os"

	"github.com/kuberepro/kuberepro/e2e"
	"github.com/kuberepro/kuberepro/internal/cli"
)

func main() { os.Exit(cli.Main(e2e.Suite, os.Args[1:], os.Stdout, os.Stderr)) }
