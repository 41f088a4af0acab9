# What makes a cluster quicker, unless --stock is given. Each result lists those that it had.
# None may change what a workload sees of Kubernetes: back-offs, probes and grace periods stay as they are.
#
# patches are kind's kubeadmConfigPatches. From Kubernetes 1.36 kubeadm takes extraArgs as a list, and kind converts them.
# mounts put a file of this folder into the nodes. builtOnly keeps a tuning from official node images.
# forCgroupV1 marks what such a host needs, which --stock keeps.

- about: "the kubelet has failCgroupV1: false"
  forCgroupV1: true
  kubernetes: ">=1.35"
  patches:
    - |
      kind: KubeletConfiguration
      failCgroupV1: false

- about: the controller manager and the scheduler elect no leader, and have no client rate limit to speak of
  patches:
    - |
      kind: ClusterConfiguration
      controllerManager:
        extraArgs: {leader-elect: "false", kube-api-qps: "500", kube-api-burst: "1000"}
      scheduler:
        extraArgs: {leader-elect: "false"}

# kubeadm would also sign service account tokens with such a key, which workloads see. kubeadm.sh prevents that.
- about: the control plane's certificates have ECDSA keys
  builtOnly: true
  kubernetes: "<1.35"
  patches:
    - |
      kind: ClusterConfiguration
      featureGates: {PublicKeysECDSA: true}

- about: the control plane's certificates have ECDSA keys
  builtOnly: true
  kubernetes: ">=1.36" # On 1.35, kind writes a version of kubeadm's configuration that lacks this field.
  patches:
    - |
      kind: ClusterConfiguration
      encryptionAlgorithm: ECDSA-P256

- about: etcd does not fsync
  patches:
    - |
      kind: ClusterConfiguration
      etcd: {local: {extraArgs: {unsafe-no-fsync: "true"}}}

- about: image layers are unpacked once, and shared read-only
  builtOnly: true
  sharesLayers: true
  mounts:
    /usr/local/lib/kuberepro/layers.sh: layers.sh
    /etc/systemd/system/kubelet.service.d/layers.conf: layers.conf

# An old controller manager sleeps 10 s before it starts on this. A built node chooses its own range.
- about: the controller manager gives nodes no pod range
  builtOnly: true
  kubernetes: "<1.27"
  patches:
    - |
      kind: ClusterConfiguration
      controllerManager:
        extraArgs: {allocate-node-cidrs: "false"}

# Side by side, a dozen pods that start together would exceed the kubelet's rate limit for pulls.
- about: the kubelet pulls images side by side, with no rate limit
  patches:
    - |
      kind: KubeletConfiguration
      serializeImagePulls: false
      registryPullQPS: 0

- about: the kubelet has the client rate limit of later versions, and looks at its node's state every second
  kubernetes: "<1.27"
  patches:
    - |
      kind: KubeletConfiguration
      kubeAPIQPS: 50
      kubeAPIBurst: 100
      nodeStatusUpdateFrequency: 1s
      nodeStatusReportFrequency: 5m

# The controller manager then starts before it may read what it would look up, and has that in files anyway.
- about: kubeadm's phases run in an order in which nothing backs off, and there is one CoreDNS, probed every second
  builtOnly: true
  patches:
    - |
      kind: ClusterConfiguration
      controllerManager:
        extraArgs: {authentication-skip-lookup: "true"}
  mounts:
    /kuberepro/kubeadm: kubeadm.sh

# internal/cluster/template has the details. A cluster whose kind configuration patches kubeadm does not get this.
- about: >-
    the control plane starts from a copy of one that kubeadm initialized up to 30 days ago, with its keys and the
    objects of a new cluster; its static pods have GOGC=300 and are probed every 10 s, the API server calls etcd without
    TLS, and the first pods of CoreDNS call the API server by its own address
  fromTemplate: true
  patches:
    # A restarted etcd would wait a second to elect itself. The API server opens a connection to it for each resource.
    # The controller manager and the scheduler would each make RSA keys.
    - |
      kind: ClusterConfiguration
      etcd:
        local:
          extraArgs:
            heartbeat-interval: "10"
            election-timeout: "100"
            listen-client-urls: https://0.0.0.0:2379,http://127.0.0.1:2378
      apiServer: {extraArgs: {etcd-servers: "http://127.0.0.1:2378"}}
      controllerManager:
        extraArgs: &certificate
          tls-cert-file: /etc/kubernetes/pki/apiserver.crt
          tls-private-key-file: /etc/kubernetes/pki/apiserver.key
      scheduler:
        extraArgs: *certificate
        extraVolumes: [{name: pki, hostPath: /etc/kubernetes/pki, mountPath: /etc/kubernetes/pki, readOnly: true}]
