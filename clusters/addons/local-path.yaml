# Provisions the claims of the default storage class on a built node. An official node has its own.
apiVersion: v1
kind: ServiceAccount
metadata: {name: local-path, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "kuberepro:local-path"}
rules:
  - {apiGroups: [""], resources: [configmaps, nodes, persistentvolumeclaims, pods/log], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events, persistentvolumes, pods], verbs: ["*"]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "kuberepro:local-path"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "kuberepro:local-path"}
subjects: [{kind: ServiceAccount, name: local-path, namespace: kube-system}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: local-path-config, namespace: kube-system}
data:
  config.json: '{"nodePathMap": [{"node": "DEFAULT_PATH_FOR_NON_LISTED_NODES", "paths": ["/var/local-path-provisioner"]}]}'
  setup: mkdir -p -m 777 "$VOL_DIR"
  teardown: rm -rf "$VOL_DIR"
  helperPod.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: {name: helper}
    spec:
      tolerations: [{operator: Exists}]
      containers: [{name: helper, image: "docker.io/rancher/local-path-provisioner:v0.0.37"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: local-path, namespace: kube-system}
spec:
  selector: {matchLabels: {kuberepro/addon: local-path}}
  template:
    metadata: {labels: {kuberepro/addon: local-path}}
    spec:
      serviceAccountName: local-path
      priorityClassName: system-cluster-critical
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations: [{operator: Exists}]
      containers:
        - name: local-path
          image: docker.io/rancher/local-path-provisioner:v0.0.37
          command: [local-path-provisioner, start, --namespace=kube-system, --service-account-name=local-path]
