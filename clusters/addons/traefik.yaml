# Serves the Ingresses of the default class, at the Service ingress in kube-system.
apiVersion: v1
kind: ServiceAccount
metadata: {name: traefik, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "kuberepro:traefik"}
rules:
  - apiGroups: ["", discovery.k8s.io, networking.k8s.io]
    resources: [endpointslices, ingressclasses, ingresses, namespaces, nodes, secrets, services]
    verbs: [get, list, watch]
  - {apiGroups: [networking.k8s.io], resources: [ingresses/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "kuberepro:traefik"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "kuberepro:traefik"}
subjects: [{kind: ServiceAccount, name: traefik, namespace: kube-system}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  annotations: {ingressclass.kubernetes.io/is-default-class: "true"}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: v1
kind: Service
metadata: {name: ingress, namespace: kube-system}
spec:
  selector: {kuberepro/addon: traefik}
  ports: [{name: http, port: 80}, {name: https, port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: kube-system}
spec:
  selector: {matchLabels: {kuberepro/addon: traefik}}
  template:
    metadata: {labels: {kuberepro/addon: traefik}}
    spec:
      serviceAccountName: traefik
      priorityClassName: system-cluster-critical
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations: [{operator: Exists}]
      containers:
        - name: traefik
          image: docker.io/library/traefik:v3.6.12
          args:
            - --global.checkNewVersion=false
            - --ping
            - --accessLog
            - --entryPoints.web.address=:80
            - --entryPoints.websecure.address=:443
            - --entryPoints.websecure.http.tls
            - --providers.providersThrottleDuration=100ms
            - --providers.kubernetesIngress.allowEmptyServices
            - --providers.kubernetesIngress.ingressEndpoint.hostname=ingress.kube-system.svc.cluster.local
          readinessProbe: {httpGet: {path: /ping, port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
