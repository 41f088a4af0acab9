# The Kubernetes versions that cells can run on. `conda` is the conda-forge build that source
# `build` takes the binaries from, by architecture. One without it needs source `registry`.
versions:
  - {version: 1.21.2, conda: {amd64: h77c71de_0}}
  - {version: 1.29.4, conda: {amd64: hca7a7c1_0}}
  - {version: 1.30.3, conda: {amd64: haa56f51_0}}
  - {version: 1.31.4, conda: {amd64: h6d84b8b_0}}
  - {version: 1.32.3, conda: {amd64: h6d84b8b_0}}
  - {version: 1.33.4, conda: {amd64: hc050d84_0}}
  - {version: 1.34.3, conda: {amd64: h6950dcc_0}}
  - {version: 1.35.0}
coredns: {version: 1.8.4, conda: {amd64: ha8f183a_0}}
