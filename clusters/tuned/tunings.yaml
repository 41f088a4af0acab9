# What makes a cluster quicker, unless --stock is given. Each result lists those that it had.
# None may change what a workload sees of Kubernetes: back-offs, probes and grace periods stay as they are.
#
# patches are kind's kubeadmConfigPatches; from Kubernetes 1.36 kind writes extraArgs in another form.
# mounts put a file of this folder into the control plane's node.

- about: the controller manager and the scheduler elect no leader, and have no client rate limit to speak of
  kubernetes: "<1.36"
  patches:
    - |
      kind: ClusterConfiguration
      controllerManager:
        extraArgs: {leader-elect: "false", kube-api-qps: "500", kube-api-burst: "1000"}
      scheduler:
        extraArgs: {leader-elect: "false"}

- about: etcd does not fsync
  kubernetes: "<1.36"
  patches:
    - |
      kind: ClusterConfiguration
      etcd: {local: {extraArgs: {unsafe-no-fsync: "true"}}}

- about: the kubelet pulls images side by side
  patches:
    - |
      kind: KubeletConfiguration
      serializeImagePulls: false

- about: the kubelet has the client rate limit of later versions, and looks at its node's state every second
  kubernetes: "<1.27"
  patches:
    - |
      kind: KubeletConfiguration
      kubeAPIQPS: 50
      kubeAPIBurst: 100
      nodeStatusUpdateFrequency: 1s
      nodeStatusReportFrequency: 5m

- about: >-
    kubeadm's phases run in an order in which nothing backs off; there is one CoreDNS, probed every second;
    the API server collects garbage less often
  mounts:
    /usr/local/sbin/kubeadm: kubeadm.sh
