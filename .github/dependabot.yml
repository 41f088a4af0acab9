version: 2
updates:
  - package-ecosystem: github-actions
    directory: /
    schedule: {interval: weekly}
    groups:
      actions: {patterns: ["*"]}
  - package-ecosystem: gomod
    directory: /
    schedule: {interval: weekly}
    groups:
      kubernetes: {patterns: ["k8s.io/*", "sigs.k8s.io/*", "helm.sh/*"]} # which must move together
      others: {patterns: ["*"], exclude-patterns: ["k8s.io/*", "sigs.k8s.io/*", "helm.sh/*"]}
