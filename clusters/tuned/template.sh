#!/bin/bash
# Takes a template from a new cluster's control plane, and starts another cluster's from it. The first argument is the
# step, and internal/cluster/template.go has their order.
set -euo pipefail
manifests=/etc/kubernetes/manifests later=/etc/kubernetes/later layers=/usr/local/lib/kuberepro/layers.sh

await() {
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < 240)) || { echo "after 4 minutes this was still false: $*" >&2; exit 1; }
    sleep 0.03
  done
}
listens() { : <"/dev/tcp/127.0.0.1/$1"; }

# gone SIGNAL NAME... signals the processes of these names, and succeeds if there were none.
gone() {
  local process name found=0
  for process in /proc/[0-9]*; do
    if read -r name <"$process/comm" && [[ " ${*:2} " == *" $name "* ]]; then
      kill "-$1" "${process#/proc/}" && found=1
    fi
  done 2>/dev/null
  return $found
}

case $1 in
stop-kubelet) systemctl stop kubelet ;;
stop-clients) # of the API server, so that nothing replaces what is deleted, or keeps a watch open
  ctr --namespace k8s.io tasks list | while read -r _ process _; do
    read -r name <"/proc/$process/comm" || continue
    [[ $name == etcd || $name == kube-apiserver ]] || kill -KILL "$process" || true
  done 2>/dev/null
  ;;
save) # On a clean exit the API server takes its address out of etcd, and etcd writes all that it has.
  gone TERM kube-apiserver || await gone 0 kube-apiserver
  gone TERM etcd || await gone 0 etcd
  mkdir -p $later
  mv $manifests/kube-{controller-manager,scheduler}.yaml $later
  cd /
  tar --create --exclude='*.tmp' etc/kubernetes var/lib/etcd var/lib/kubelet/*.{yaml,env}
  ;;
start) # with the template's files as its input
  await test -e /kuberepro/received
  [[ ! -e $layers ]] || bash $layers # while the seal is being proved
  await test -e /kuberepro/admitted
  echo "$2" >>/etc/hosts
  tar --extract --touch --directory=/
  systemctl restart kubelet
  await listens 2379
  await listens 6443
  # The kubelet has been refused, and would sit out its back-offs. The API server now keeps it waiting instead.
  # Before 1.24 a kubelet takes longer than that to start, looking for Docker.
  [[ $(</kind/version) == v1.2[1-3].* ]] || systemctl restart kubelet
  ;;
start-controllers) # They would give up on an API server that is slow to start.
  mv $later/* $manifests
  await listens 10259
  ;;
join)
  echo "$2" >>/etc/hosts
  kubeadm join --config=/kind/kubeadm.conf --skip-phases=preflight
  ;;
esac
