package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/cluster/engine"
)

// layerList is the file of a node that has SharedLayers.List.
const layerList = "/kuberepro/layers"

// SharedLayers describes layers that are already unpacked, so that a cluster's nodes can mount them.
type SharedLayers struct {
	Dir  string `json:"dir"`  // on the engine's host
	List string `json:"list"` // a line per layer, parents first: its hash, its chain ID, its parent's chain ID
}

// LayerStore keeps layers unpacked in a volume of the engine. A container does the unpacking, because this
// user may not be allowed to set the files' owners. Nodes mount the volume read-only.
type LayerStore struct {
	Engine   engine.Engine
	StateDir string // holds a marker file for each layer that is known to be in the volume, dated at its last use

	dir, created string
}

func layerVolume() string { return fmt.Sprint("kuberepro-layers-", os.Getuid()) }

// unpackScript unpacks a layer atomically, even if another run is unpacking the same one. It leaves out what is in
// /dev, since a rootless engine cannot make devices, and every container gets a /dev of its own.
const unpackScript = `cd /layers; exec 9>lock; flock 9
[ ! -d "$1" ] || { cat >/dev/null; exit; }
rm -rf partial; mkdir partial
tar --extract --numeric-owner --xattrs --xattrs-include='security.capability' --anchored --exclude='./dev/*' -C partial
sync --file-system partial; mv partial "$1"`

// Share unpacks those layers of the images that are not yet in the volume.
func (s *LayerStore) Share(
	ctx context.Context, nodeImage string, images []image.Spec, progress func(string),
) (*SharedLayers, error) {
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	shared := &SharedLayers{Dir: s.dir}
	for _, spec := range images {
		onUnpack := func() { progress("unpacking " + spec.Names[0]) }
		parent := ""
		for _, layer := range spec.Layers {
			if !layer.Additive {
				break
			}
			if err := s.unpackIfMissing(ctx, nodeImage, layer, onUnpack); err != nil {
				return nil, fmt.Errorf("unpacking %s: %w", spec.Names[0], err)
			}
			chain := chainID(parent, layer.Hash.String())
			line := layer.Hash.Hex + " " + chain + " " + parent + "\n"
			if !strings.Contains(shared.List, line) {
				shared.List += line
			}
			parent = chain
		}
	}
	return shared, nil
}

// chainID identifies a layer together with all the layers below it, as the OCI image specification defines.
func chainID(parent, layer string) string {
	if parent == "" {
		return layer
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(parent+" "+layer)))
}

func (s *LayerStore) open(ctx context.Context) error {
	if s.dir != "" {
		return nil
	}
	inspect := []string{"volume", "inspect", "--format", "{{.Mountpoint}}\n{{.CreatedAt}}", layerVolume()}
	found, err := s.Engine.Run(ctx, inspect...)
	if err != nil {
		_, _ = s.Engine.Run(ctx, "volume", "create", layerVolume()) // another run may have just made it
		found, err = s.Engine.Run(ctx, inspect...)
	}
	s.dir, s.created, _ = strings.Cut(found, "\n")
	return err
}

func (s *LayerStore) unpackIfMissing(ctx context.Context, nodeImage string, layer image.Layer, onUnpack func()) error {
	volume := sha256.Sum256([]byte(s.dir + s.created))
	marker := filepath.Join(s.markers(), fmt.Sprintf("%x-%s", volume[:6], layer.Hash.Hex))
	if now := time.Now(); os.Chtimes(marker, now, now) == nil {
		return nil
	}
	onUnpack()
	if err := layer.Verify(); err != nil {
		return err
	}
	file, err := os.Open(layer.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = s.Engine.Feed(ctx, file,
		"run", "--rm", "--interactive", "--privileged", "--network=none", "--log-driver=none",
		"--volume", layerVolume()+":/layers",
		"--entrypoint", "sh", nodeImage, "-ec", unpackScript, "sh", layer.Hash.Hex)
	if err != nil {
		return errors.New(proc.Stderr(err))
	}
	if err := os.MkdirAll(filepath.Dir(marker), 0o700); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o600)
}

func (s *LayerStore) markers() string { return filepath.Join(s.StateDir, "layers") }

// Unused returns how many layers have not been used for a time. It needs no engine.
func (s *LayerStore) Unused(since time.Duration) (count int) {
	markers, _ := os.ReadDir(s.markers())
	for _, marker := range markers {
		if info, err := marker.Info(); err == nil && time.Since(info.ModTime()) >= since {
			count++
		}
	}
	return count
}

// ErrLayersInUse is returned by Clear while a cluster may have the layers mounted.
var ErrLayersInUse = errors.New("a cluster may have the layers mounted")

// Clear removes the volume from the engine, if it exists. A layer that is needed again is unpacked in a second or two.
func (s *LayerStore) Clear(ctx context.Context) error {
	// Nodes mount the volume by its path, so the engine does not know that it is in use.
	ours := fmt.Sprint("name=^kuberepro-", os.Getuid(), "-")
	nodes, err := s.Engine.Run(ctx, "ps", "--all", "--quiet", "--filter", ours)
	if err != nil || nodes != "" {
		return cmp.Or(err, ErrLayersInUse)
	}
	found, err := s.Engine.Run(ctx, "volume", "ls", "--quiet", "--filter", "name=^"+layerVolume()+"$")
	if found != "" {
		_, err = s.Engine.Run(ctx, "volume", "rm", layerVolume())
	}
	if s.dir = ""; err != nil {
		return err
	}
	return os.RemoveAll(s.markers())
}
