#!/bin/bash
# Stands before kubeadm on a node's PATH, and runs the phases of `kubeadm init` in another order. As kubeadm has it,
# the API server's clients start before it does, fail, and sit out back-offs that are longer than its whole start.
set -euo pipefail
PATH=${PATH#*/usr/local/sbin:}
[[ ${1-} == init && ${2-} == --config=* ]] || exec kubeadm "$@"

config=$2 manifests=/etc/kubernetes/manifests later=/etc/kubernetes/later
phase() { kubeadm init phase "$@" "$config"; }
admin() { kubectl "$as" "$@"; }

bash /usr/local/lib/kuberepro/layers.sh >/dev/null 2>&1 & # while the keys are made

kubeadm init phase certs sa & # without the configuration, so that tokens are signed with RSA whatever the other keys are
signer=$!
phase certs ca
phase kubeconfig all
wait "$signer"
# From 1.29, admin.conf has no rights until a phase gives them, and the API server takes a moment to honour them.
as=--kubeconfig=/etc/kubernetes/super-admin.conf
[[ -e ${as#*=} ]] || as=--kubeconfig=/etc/kubernetes/admin.conf
phase certs all
phase etcd local
phase control-plane all
mkdir "$later"
mv "$manifests"/kube-{controller-manager,scheduler}.yaml "$later"
phase kubelet-start

await() {
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < 240)) || { echo "the API server was not ready after 4 minutes" >&2; exit 1; }
    sleep 0.1
  done
}
await bash -c ': </dev/tcp/127.0.0.1/6443'
if [[ -e /etc/kubernetes/super-admin.conf ]]; then # an old kubelet takes 5 s to start, looking for Docker
  await admin get --raw /livez/ping
  systemctl restart kubelet # which ends its back-offs
  mv "$later/kube-controller-manager.yaml" "$manifests" # it is slow to start, and then waits for the API server by itself
fi
await admin get --raw /readyz
mv "$later"/* "$manifests"

phase addon coredns "$as"
admin patch deployment/coredns --namespace kube-system \
  --patch '{"spec": {"replicas": 1, "template": {"spec": {"containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 1}}]}}}}'
skipped=preflight,certs,kubeconfig,etcd,control-plane,kubelet-start,wait-control-plane,kubelet-finalize,addon/coredns
grep -q 'kind: KubeProxyConfiguration' "${config#*=}" || skipped+=,addon/kube-proxy
kubeadm init "$config" --skip-token-print "--skip-phases=$skipped"
