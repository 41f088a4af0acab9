# A project of the folder's own: 1.0.0 is good, 1.2.0 is bad, and 1.1.0 is neither.
apiVersion: kuberepro/v1
kind: Case
name: shop
project: {name: shop, manifests: "releases/${version}.yaml"}
versions: [1.2.0]
kubernetes: [1.34]
hold: 2s
within: 2s
timeout: 5s
setup:
  - install: {}
symptom:
  - log: {namespace: shop, selector: app=shop, matches: ^closed$}
healthy:
  - log: {namespace: shop, selector: app=shop, matches: ^open$}
