# A policy keeps a CRD as a busy API server leaves it for a moment: with no conditions, on which kubectl wait fails.
apiVersion: kuberepro/v1
kind: Case
name: slow-crd
kubernetes: [1.34.3]
hold: 2s
timeout: 30s
setup:
  - apply: policy.yaml
  - onNodes: until kubectl create configmap canary --dry-run=server 2>&1 | grep held; do sleep 1; done
  - apply: crd.yaml
symptom:
  - object: {kind: CustomResourceDefinition, name: widgets.example.com}
    where: object.status.acceptedNames.kind == ""
healthy:
  - object: {kind: CustomResourceDefinition, name: widgets.example.com}
    where: object.status.acceptedNames.kind == "Widget"
fixes:
  - name: wait-for-it
    steps:
      - onNodes: setsid sh -c 'sleep 10; kubectl delete validatingadmissionpolicybinding hold' >/dev/null 2>&1 &
      - kubectl: [wait, --for=condition=Established, crd/widgets.example.com, --timeout=1m]
