package session

import (
	"cmp"
	"errors"
	"os"

	"github.com/kuberepro/kuberepro/internal/suggest"
)

// Source is where a run's programs come from.
type Source string

// The sources.
const (
	Auto     Source = "auto"     // builds the images, and downloads upstream's charts where it can
	Build    Source = "build"    // contacts package registries only
	Registry Source = "registry" // official images
)

// ParseSource reads a source from a flag, or else from KUBEREPRO_SOURCE.
func ParseSource(flag string) (Source, error) {
	switch source := Source(cmp.Or(flag, os.Getenv("KUBEREPRO_SOURCE"), string(Auto))); source {
	case Auto, Build:
		return source, nil
	case Registry:
		return "", errors.New("this version of kuberepro cannot pull official images; use source build or auto")
	default:
		return "", suggest.Unknown("source", string(source), []string{string(Auto), string(Build), string(Registry)})
	}
}
