package cluster

import (
	"context"
	"os"
	"slices"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/yaml"
)

// Stage is Create for a caller that runs the kind command itself, with the configuration that Stage returns. The nodes
// are admitted as they appear, and OnLost gets any failure to do so. Call Destroy afterwards.
func (c *Cluster) Stage(ctx context.Context) ([]byte, error) {
	config, err := c.stage(ctx, c.spec.OnLost)
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(config)
}

// configure returns the profile with its tunings, and the files that the tunings put into the nodes.
func (c *Cluster) configure() (*v1alpha4.Cluster, files, error) {
	config, err := loadProfile(c.spec.Profile, c.spec.Official)
	if err != nil {
		return nil, nil, err
	}
	config.KubeadmConfigPatches = slices.Concat(c.spec.Patches, config.KubeadmConfigPatches)
	own := files{}
	return config, own, c.applyTunings(config, own)
}

// stage makes the cluster's folder, starts to wait for its nodes, and returns kind's configuration.
func (c *Cluster) stage(ctx context.Context, fail func(error)) (*v1alpha4.Cluster, error) {
	config, own, err := c.configure()
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(c.spec.Dir, 0o700); err != nil {
		return nil, err
	}
	c.mirrorAlive, c.stopMirror = context.WithCancelCause(context.WithoutCancel(ctx))
	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(c.mirrorAlive, stop)
	c.nodes, c.booted = nodeNames(c.spec.Name, config), make(chan struct{})
	go func() {
		if err := c.admitNodes(ctx, own); err != nil {
			fail(err)
		}
	}()
	return config, nil
}
