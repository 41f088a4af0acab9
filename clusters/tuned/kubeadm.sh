#!/bin/bash
# Stands before kubeadm on a node's PATH, and runs the phases of `kubeadm init` in another order. As kubeadm has it,
# the API server's clients start before it does, fail, and sit out back-offs that are longer than its whole start.
set -euo pipefail
PATH=${PATH#*/usr/local/sbin:}
[[ ${1-} == init && ${2-} == --config=* ]] || exec kubeadm "$@"

config=$2 manifests=/etc/kubernetes/manifests later=/etc/kubernetes/later
phase() { kubeadm init phase "$@" "$config"; }
admin() { kubectl --kubeconfig=/etc/kubernetes/admin.conf "$@"; }

# The images come while the keys are made. One that does not is the kubelet's to pull, and to report.
for image in $(kubeadm config images list "$config" 2>/dev/null | grep -v /pause: | sort); do
  ctr --namespace k8s.io images pull --hosts-dir /etc/containerd/certs.d "$image" || true
done >/dev/null 2>&1 &

phase certs all
phase kubeconfig all
phase etcd local
phase control-plane all
mkdir "$later"
mv "$manifests"/kube-{controller-manager,scheduler}.yaml "$later"
grep -q '^    env:' "$manifests/kube-apiserver.yaml" ||
  sed -i 's/^    image: .*/    env: [{name: GOGC, value: "400"}, {name: GOMEMLIMIT, value: 1GiB}]\n&/' "$manifests/kube-apiserver.yaml"
phase kubelet-start

until (: </dev/tcp/127.0.0.1/6443) 2>/dev/null && admin get --raw /readyz >/dev/null 2>&1; do
  ((SECONDS < 240)) || { echo "the API server was not ready after 4 minutes" >&2; exit 1; }
  sleep 0.1
done
mv "$later"/* "$manifests"
systemctl restart kubelet # which ends its back-offs

phase addon coredns
admin patch deployment/coredns --namespace kube-system \
  --patch '{"spec": {"replicas": 1, "template": {"spec": {"containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 1}}]}}}}'
skipped=preflight,certs,kubeconfig,etcd,control-plane,kubelet-start,wait-control-plane,kubelet-finalize,addon/coredns
grep -q 'kind: KubeProxyConfiguration' "${config#*=}" || skipped+=,addon/kube-proxy
kubeadm init "$config" --skip-token-print "--skip-phases=$skipped"
