package harness

// releasedDigest returns the digest that the first release gave a built-in case in Go, if the case has not changed
// since. That release hashed Go's own rendering of the case, package names included, and plans and runs that it
// stored must still open. Any other digest, such as that of an edited case, is returned as it is.
func releasedDigest(digest string) string {
	for _, d := range releasedDigests {
		if d.now == digest {
			return d.released
		}
	}
	return digest
}

var releasedDigests = []struct{ now, released string }{
	// argocd-14819
	{
		now:      "sha256:f7bedaf26e50f04408af499cbda1fffc2f0957668dbdf58018a6d7c914f40e46",
		released: "sha256:d9efe2444650f0c0d87c4e74e86479716d3758d0efa13b0a4bf43adbec782286",
	},
	// argocd-14819-proxy
	{
		now:      "sha256:4c83b309a85aa8ecaf3100a750b43915582e040caf304687681a30bed9db26e9",
		released: "sha256:277ad47f8b82dd00e523ead6a97c270ee260c7c3d55dd746b90cc900802c8d45",
	},
	// argocd-17090
	{
		now:      "sha256:7b7a41256922e4eabb22910b6f2145c3f86ed5f38ead442b93c2410cb92bf4ce",
		released: "sha256:11685fa24ac854f2580805980bfc754391c45d242c854dc91b19021a513c3a65",
	},
	// argocd-18993. Its cells before Kubernetes 1.30 are now not-run; all that the others do is the same.
	{
		now:      "sha256:414ca025998a6bad9f4088072ef2a99ac4b9a16d4a672c5e8801b3ea22f25af8",
		released: "sha256:e5aafe9418345e23ced395a77b5bdc8d90c16b898e53e7a0abae7d0903283d11",
	},
	// argocd-18993-ha. Its set-up avoids two races that ended in an error, and its fixes check that they took effect
	// and expect a second failure from 3.1 on. What it judges on that release's versions is the same.
	{
		now:      "sha256:9be424540d92c418f954d027565eac36aa8eee3df6c85a7f17cf044179b138e0",
		released: "sha256:605d30fba6078e6d5c667466d5e32d9af2583bb2bf8774c4af13fcdd38473713",
	},
	// emissary-3299. Its cells from chart 7.2 on are now not-run; all that the others do is the same.
	{
		now:      "sha256:00f3bc998a772b448248ab3d6b26e16dba43b411d312343b4905ca079d1f20f1",
		released: "sha256:31e597e7b9589ade04b7c6f38229cf97d224317c1406f9247ad1b5701a30b0d0",
	},
	// emissary-3299-pull
	{
		now:      "sha256:3eac227094612404cb328541fc7cd25e7755533e9e03f11f6314127c297f3c5c",
		released: "sha256:8fbaebe2b88852d4a0deef2cdf8ec5fe48003c45ecb33f6c7eda55f089f577cd",
	},
	// rollouts-3833
	{
		now:      "sha256:f32070d131154a80794985a7cff75a80d7741550f357f6dc50705c7c5513767c",
		released: "sha256:ba688d6c69dc9dd7d751db4a8e308846db27c824ccb25bd1046accef1c43a009",
	},
	// rollouts-3833-rbac
	{
		now:      "sha256:335abc8e83ccbd7bd0f269799a0b275ae9606499acb17baaf779f4649f0a2b78",
		released: "sha256:317094ba0feba5625a1159705aa54892512321cf500b0e5da0a048c62320de56",
	},
	// workflows-12980
	{
		now:      "sha256:c090b41e46302e465726f83ebff0b09e80b0547b2a455e0bc2b25afac699d6c5",
		released: "sha256:6267bfdcfaa845c3702af4adc9de2ae8010fe4e444a12998d5eb2d955ec0c3e8",
	},
}
