#!/bin/bash
# Runs in each node once it has booted, with an archive of the cluster's own files as its input. It opens the seal to
# the other nodes, and proves that it is closed to all else.
set -euo pipefail

tar --extract --touch --directory=/
touch /kuberepro/received
bash /kuberepro/seal.sh
if ! systemctl is-active --quiet kuberepro-seal; then
  echo "the seal did not come up at the node's boot: $(journalctl --unit=kuberepro-seal --output=cat --lines=3)" >&2
  exit 1
fi
# No host has this address. The kernel refuses to send a packet that a rule drops.
if { echo >/dev/udp/192.0.2.2/9; } 2>/dev/null; then
  echo "the seal's rules let a packet out" >&2
  exit 1
fi

[[ ! -e /usr/local/bin/pod-network.sh ]] || /usr/local/bin/pod-network.sh # a built node's
touch /kuberepro/admitted
