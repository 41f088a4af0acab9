# The test adds the name, the project and the profile.
versions: [1.7.2]
expect: [{verdict: not-affected}]
setup:
  - install: {}
symptom:
  - log: {namespace: argo-rollouts, selector: app.kubernetes.io/name=argo-rollouts, matches: level=fatal}
healthy:
  - log: {namespace: argo-rollouts, selector: app.kubernetes.io/name=argo-rollouts, matches: Started controller}
