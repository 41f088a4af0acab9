#!/bin/bash
# Gives containerd the layers that the engine's volume has unpacked, read-only. It still asks the mirror for every
# image, and finds that it has the layers. One that the volume lacks is pulled as ever.
set -euo pipefail
exec 9>/run/kuberepro-layers.lock
flock 9
[[ ! -e /run/kuberepro-layers.done ]] || exit 0

snapshots() { ctr --namespace k8s.io snapshots "$@"; }
root=/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots
# The kubelet waits for this script, so the snapshots are containerd's first, and are numbered from 1.
[[ -z $(ls -A "$root") ]] || exit 1
declare -A made
while read -r layer chain parent; do
  [[ -d /kuberepro-layers/$layer && ( -z $parent || -n ${made[$parent]-} ) ]] || continue
  made[$chain]=1
  snapshots prepare unpacked ${parent:+"$parent"}
  snapshots commit "$chain" unpacked
  mount --bind -o ro "/kuberepro-layers/$layer" "$root/${#made[@]}/fs"
done </kuberepro/layers
touch /run/kuberepro-layers.done
