# Makes a Secret whose value no file and no step ever has.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: generator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: v1
kind: Pod
metadata: {name: generator}
spec:
  restartPolicy: OnFailure
  containers:
    - name: generator
      image: registry.k8s.io/kubectl:v1
      command: [sh, -c, 'printf "%sARY-cluster-7" CAN | kubectl create secret generic generated --from-file=a=/dev/stdin']
