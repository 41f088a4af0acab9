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
    - lll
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
        base-knows-nothing-of-kuberepro:
          files:
            - "**/internal/base/**"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/}
        results-stand-alone:
          files:
            - "**/pkg/result/**"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
        the-judge-does-no-io:
          files:
            - "**/internal/judge/**"
            - "!$test"
          list-mode: strict
          allow: [cmp, fmt, math, strings, time, github.com/kuberepro/kuberepro/pkg/result, github.com/kuberepro/kuberepro/pkg/scenario]
        reports-come-from-results-alone:
          files:
            - "**/internal/report/**"
            - "!**/internal/report/casepage/**"
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/casefile}
            - {pkg: github.com/kuberepro/kuberepro/internal/cluster}
            - {pkg: github.com/kuberepro/kuberepro/internal/evidence}
            - {pkg: github.com/kuberepro/kuberepro/internal/harness}
            - {pkg: github.com/kuberepro/kuberepro/internal/judge}
            - {pkg: github.com/kuberepro/kuberepro/internal/plan}
            - {pkg: github.com/kuberepro/kuberepro/internal/run}
            - {pkg: github.com/kuberepro/kuberepro/pkg/scenario}
        artifacts-and-clusters-know-no-case:
          files:
            - "**/internal/artifact/**"
            - "**/internal/cluster/**"
            - "**/internal/plan/catalog/**"
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/casefile}
            - {pkg: github.com/kuberepro/kuberepro/internal/harness}
            - {pkg: github.com/kuberepro/kuberepro/internal/plan$}
            - {pkg: github.com/kuberepro/kuberepro/internal/triage}
            - {pkg: github.com/kuberepro/kuberepro/pkg/check}
            - {pkg: github.com/kuberepro/kuberepro/pkg/scenario}
            - {pkg: github.com/kuberepro/kuberepro/pkg/step}
        data-flows-one-way: # what comes before a result imports nothing that makes or shows one
          files:
            - "**/internal/{artifact,casefile,cluster,harness,plan,triage}/**"
            - "**/pkg/{check,scenario,step}/**"
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/evidence$}
            - {pkg: github.com/kuberepro/kuberepro/internal/evidence/repro}
            - {pkg: github.com/kuberepro/kuberepro/internal/judge}
            - {pkg: github.com/kuberepro/kuberepro/internal/report}
            - {pkg: github.com/kuberepro/kuberepro/internal/run}
        evidence-knows-no-run:
          files:
            - "**/internal/evidence/**"
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/run}
        the-command-line-is-on-top:
          files:
            - "**/internal/**"
            - "**/pkg/**"
            - "!**/internal/cli/**"
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/cli}
        no-fake-behind-a-verdict:
          files:
            - "!$test"
          deny:
            - {pkg: github.com/kuberepro/kuberepro/internal/cluster/fake}
        helm-in-one-package:
          files: ["!**/internal/cluster/helm/*.go"]
          deny: [{pkg: helm.sh/helm, desc: go through internal/cluster/helm}]
        kind-in-one-package:
          files: ["!**/internal/cluster/*.go"]
          deny: [{pkg: sigs.k8s.io/kind, desc: go through internal/cluster}]
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [defualt, exmaple] # the typing mistakes that tests make on purpose
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega]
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
