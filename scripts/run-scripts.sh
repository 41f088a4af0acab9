#!/usr/bin/env bash
# run-scripts.sh FOLDER [CASE]...: runs each case's default cell into the folder, and then the repro.sh of each.
set -euo pipefail
folder=$1
shift
# shellcheck disable=SC2046 # A case's name is one word.
(($#)) || set -- $(bin/kuberepro list | sed -n 's/^\([a-z0-9-]*\): .*/\1/p')

bin/kuberepro run "$@" --tier quick --out "$folder"
bundles=$(find "$(realpath "$folder")" -name repro.sh -printf '%h ')
go test -count=1 -timeout=0 -v ./test -run TestTheScriptReproduces -bundles "$bundles"
