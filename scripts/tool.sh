#!/usr/bin/env bash
# Runs a linter or a test's tool at its pinned version, which it first installs from conda-forge under bin/.
# Without micromamba it runs the one on PATH. A Debian package is only unpacked, so no service starts.
set -euo pipefail

tool=${1:?usage: $0 TOOL [ARG]...}
package=$tool
case $tool in
  golangci-lint) version=2.12.2 ;;
  shellcheck) version=0.11.0 ;;
  actionlint) version=1.7.12 ;;
  docker-registry) version=debian ;;
  kind) package=kubernetes-kind version=0.31.0 ;;
  kubectl) package=kubernetes-client version=1.34.3 ;;
  helm) package=kubernetes-helm version=3.15.1 ;;
  *)
    echo "$0: no version is pinned for $tool" >&2
    exit 2
    ;;
esac
prefix=$(cd "$(dirname "$0")/.." && pwd)/bin/.tools/$tool-$version

if [[ ! -e $prefix/.whole && $version == debian ]]; then
  mkdir -p "$prefix"
  (cd "$prefix" && apt-get download "$package" && dpkg --extract ./*.deb . && ln -sfn usr/bin bin && touch .whole) >&2
elif [[ ! -e $prefix/.whole ]]; then
  if ! command -v micromamba >/dev/null; then
    command -v "$tool" >/dev/null && exec "$@"
    echo "$0: install $tool $version, or micromamba to have it installed for you" >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "$package=$version" >&2
  touch "$prefix/.whole"
fi
exec "$prefix/bin/$tool" "${@:2}"
