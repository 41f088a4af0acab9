#!/bin/sh
# kubeadm, and then what this node's CoreDNS needs, if that call has added it.
set -eu
/usr/bin/kubeadm "$@"

case "$*" in
  *--skip-phases=*addon/coredns* | *--help*) ;;
  "init --"* | "init phase addon coredns"*)
    export KUBECONFIG=/etc/kubernetes/super-admin.conf # admin.conf may have no rights yet
    [ -e "$KUBECONFIG" ] || KUBECONFIG=/etc/kubernetes/admin.conf
    kubectl apply --server-side --force-conflicts --validate=false -f /etc/kuberepro/coredns.yaml
    # A pod that has already read kubeadm's Corefile would crash until the kubelet brought it the new one.
    kubectl delete --raw '/api/v1/namespaces/kube-system/pods?labelSelector=k8s-app%3Dkube-dns&gracePeriodSeconds=0' >/dev/null
    ;;
esac
