# The Kubernetes versions that cells can run on. `conda` is the conda-forge build that source
# `build` takes the binaries from, by architecture. One without it needs source `registry`.
# `node` is the digest of kindest/node with that tag, which kind may push again for a later release of its own.
versions:
  - {version: 1.21.2, conda: {amd64: h77c71de_0}, node: "sha256:9d07ff05e4afefbba983fac311807b3c17a5f36e7061f6cb7e2ba756255b2be4"}
  - {version: 1.29.4, conda: {amd64: hca7a7c1_0}, node: "sha256:3abb816a5b1061fb15c6e9e60856ec40d56b7b52bcea5f5f1350bc6e2320b6f8"}
  - {version: 1.30.3, conda: {amd64: haa56f51_0}, node: "sha256:bf91e1ef2f7d92bb7734b2b896b3dddea98f0496b34d96e37dd5d7df331b7e56"}
  - {version: 1.31.4, conda: {amd64: h6d84b8b_0}, node: "sha256:2cb39f7295fe7eafee0842b1052a599a4fb0f8bcf3f83d96c7f4864c357c6c30"}
  - {version: 1.32.3, conda: {amd64: h6d84b8b_0}, node: "sha256:b36e76b4ad37b88539ce5e07425f77b29f73a8eaaebf3f1a8bc9c764401d118c"}
  - {version: 1.33.4, conda: {amd64: hc050d84_0}, node: "sha256:25a6018e48dfcaee478f4a59af81157a437f15e6e140bf103f85a2e7cd0cbbf2"}
  - {version: 1.34.3, conda: {amd64: h6950dcc_0}, node: "sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"}
  - {version: 1.35.0, node: "sha256:452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f"}
coredns: {version: 1.8.4, conda: {amd64: ha8f183a_0}}
