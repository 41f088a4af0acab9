#!/bin/bash
# Runs in each node before containerd and the kubelet, which do not start unless it succeeds.
# Afterwards a packet leaves the node only for another node of its cluster, or as a reply.
set -euo pipefail

# The mangle table is the guarantee: it sees every packet after address translation, and kube-proxy
# puts no rules ahead of ours there. The filter table only makes a refused connection fail at once.
seal() {
  local tables=$1
  $tables -w -t mangle -N SEAL
  $tables -w -t mangle -A SEAL -m conntrack --ctdir REPLY -j RETURN
  $tables -w -t mangle -A SEAL -j DROP
  $tables -w -t mangle -I POSTROUTING -o eth+ -j SEAL
  $tables -w -N SEAL
  $tables -w -A SEAL -m conntrack --ctdir REPLY -j RETURN
  # Here a packet from the node to a Service still shows the interface that it had before translation.
  $tables -w -A SEAL -m conntrack --ctstate DNAT -j RETURN
  $tables -w -A SEAL -j REJECT
  $tables -w -I OUTPUT -o eth+ -j SEAL
  $tables -w -I FORWARD -o eth+ -j SEAL
}
seal iptables
if [[ -e /proc/net/if_inet6 ]]; then
  seal ip6tables
fi
# Docker's resolver listens inside the node and forwards questions from outside it.
iptables -w -t mangle -I INPUT -d 127.0.0.11 -j DROP
# CoreDNS on an official node forwards to this file's server, and stops if that is on loopback. This one is refused at once.
grep -qx 'nameserver 127.0.0.1' /etc/resolv.conf || echo 'nameserver 192.0.2.1' >/etc/resolv.conf

# The containerd of the oldest official nodes has no default for all registries.
for registry in docker.io quay.io ghcr.io gcr.io k8s.gcr.io registry.k8s.io public.ecr.aws; do
  mkdir -p "/etc/containerd/certs.d/$registry"
  cp /kuberepro/hosts.toml "/etc/containerd/certs.d/$registry/"
done

# With no resolver, the nodes meet in a shared folder.
read -r _ _ _ cidr _ < <(ip -4 -oneline address show dev eth0)
echo "${cidr%/*}" >"/kuberepro/peers/.$HOSTNAME"
mv "/kuberepro/peers/.$HOSTNAME" "/kuberepro/peers/$HOSTNAME"
peers=(/kuberepro/peers/*)
while ((${#peers[@]} < $(</kuberepro/node-count))); do
  sleep 0.1
  peers=(/kuberepro/peers/*)
done

for index in "${!peers[@]}"; do
  name=${peers[index]##*/} address=$(<"${peers[index]}") pods=10.244.$index.0/24
  echo "$name $address $pods" >>/run/kuberepro-nodes
  [[ $name != "$HOSTNAME" ]] || continue
  echo "$address $name" >>/etc/hosts
  for table in mangle filter; do
    iptables -w -t $table -I SEAL -d "$address,10.244.0.0/16" -j RETURN
  done
done
# An official node's network plugin chooses the ranges itself, so all pods' are let through.
# Without a route to a node of the cluster, such an address must not fall to the default route.
ip route replace unreachable 10.244.0.0/16
