# kind settings that every profile gets on an official node image.
# Before 2.0 containerd reads the mirror's hosts.toml only if it is told where. kind skips a patch for another version of the file.
containerdConfigPatches:
  - |
    version = 2
    [plugins."io.containerd.grpc.v1.cri".registry]
    config_path = "/etc/containerd/certs.d"
