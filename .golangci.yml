version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errname
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        pure-model:
          files: ["**/internal/model/*.go", "!$test"]
          list-mode: strict
          allow: [cmp, errors, fmt, regexp, slices, strings, time, unicode, github.com/Masterminds/semver/v3]
        reports-from-the-model-alone:
          files: ["**/internal/report/*.go", "**/internal/matrix/*.go", "**/internal/markdown/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/kuberepro/kuberepro/internal/markdown
            - github.com/kuberepro/kuberepro/internal/matrix
            - github.com/kuberepro/kuberepro/internal/model
            - github.com/kuberepro/kuberepro/internal/wholefile
        nothing-against-the-flow: # what comes before a result imports nothing that makes or shows one
          files: ["**/internal/{catalog,casefile,scenario,step,check,web,plan,supply,build,charts,pull,image,cache,engine,cluster,mirror,kube,helm}/*.go", "!$test"]
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/session}
            - {pkg: github.com/kuberepro/kuberepro/internal/trial}
            - {pkg: github.com/kuberepro/kuberepro/internal/runner}
            - {pkg: github.com/kuberepro/kuberepro/internal/evidence}
            - {pkg: github.com/kuberepro/kuberepro/internal/issue}
            - {pkg: github.com/kuberepro/kuberepro/internal/matrix}
            - {pkg: github.com/kuberepro/kuberepro/internal/report}
            - {pkg: github.com/kuberepro/kuberepro/internal/cli}
        helm-in-one-package:
          files: ["!**/internal/helm/*.go"]
          deny: [{pkg: helm.sh/helm, desc: go through internal/helm}]
        kind-in-one-package:
          files: ["!**/internal/cluster/*.go"]
          deny: [{pkg: sigs.k8s.io/kind, desc: go through internal/cluster}]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowedPackages: [github.com/onsi/gomega]}]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
