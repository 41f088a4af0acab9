# Enforces NetworkPolicies, and gives LoadBalancer Services an address, which kube-proxy then answers on.
apiVersion: v1
kind: ServiceAccount
metadata: {name: kube-router, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "kuberepro:kube-router"}
rules:
  - apiGroups: ["", discovery.k8s.io, networking.k8s.io]
    resources: [endpoints, endpointslices, namespaces, networkpolicies, nodes, pods, services]
    verbs: [get, list, watch]
  - {apiGroups: ["", coordination.k8s.io], resources: [services/status, leases], verbs: [create, get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "kuberepro:kube-router"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "kuberepro:kube-router"}
subjects: [{kind: ServiceAccount, name: kube-router, namespace: kube-system}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kube-router, namespace: kube-system}
spec:
  selector: {matchLabels: {kuberepro/addon: kube-router}}
  template:
    metadata: {labels: {kuberepro/addon: kube-router}}
    spec:
      serviceAccountName: kube-router
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers:
        - name: kube-router
          image: docker.io/cloudnativelabs/kube-router:v2.1.0
          securityContext: {privileged: true}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          command:
            - sh
            - -ec
            # kube-router answers a denied packet with an error. Calico, Cilium and kindnet drop it, and so does this.
            # With -v=2 its log tells when a policy has come into effect.
            - |
              mkdir /drop
              printf '#!/bin/sh\nsed "/^-A KUBE-POD-FW/s/-j REJECT.*/-j DROP/" | %s "$@"\n' \
                "$(command -v iptables-restore)" >/drop/iptables-restore
              chmod +x /drop/iptables-restore
              PATH=/drop:$PATH exec kube-router --run-router=false --run-service-proxy=false \
                --run-loadbalancer --loadbalancer-ip-range=198.18.0.128/25 -v=2
          startupProbe:
            exec: {command: [sh, -ec, "ipset create kuberepro hash:ip -exist; iptables -S KUBE-ROUTER-FORWARD"]}
            periodSeconds: 1
            timeoutSeconds: 10
            failureThreshold: 120
          readinessProbe: {httpGet: {path: /healthz, port: 20244}, periodSeconds: 2, timeoutSeconds: 10}
