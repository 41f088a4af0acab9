#!/usr/bin/env bash
# Repeats the quick tier on an idle host, and then with a busy loop on every processor. It fails on any surprise or error.
set -euo pipefail

out=${1:?usage: $0 FOLDER [IDLE ROUNDS] [BUSY ROUNDS]}
kuberepro=${KUBEREPRO:-bin/kuberepro}

"$kuberepro" run --strict --repeat "${2:-20}" --out "$out/idle"

hogs=()
trap 'kill "${hogs[@]}"' EXIT
for _ in $(seq "$(getconf _NPROCESSORS_ONLN)"); do
  while :; do :; done &
  hogs+=($!)
done
"$kuberepro" run --strict --repeat "${3:-3}" --out "$out/busy"
