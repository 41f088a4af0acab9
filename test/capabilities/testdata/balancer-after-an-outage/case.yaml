apiVersion: kuberepro/v1
kind: Case
name: balancer-after-an-outage
kubernetes: 1.34
hold: 2s
timeout: 30s
expect: not-affected
setup:
  - onNodes: | # The add-on gives its lease up after 10 s.
      mv /etc/kubernetes/manifests/kube-apiserver.yaml /
      while kubectl --kubeconfig=/etc/kubernetes/admin.conf get --raw /livez/ping; do sleep 1; done
      sleep 15
      mv /kube-apiserver.yaml /etc/kubernetes/manifests
    disrupts: api-server
  - kubectl: [create, service, loadbalancer, web, --tcp=80]
symptom: {object: {kind: Service, name: web}, where: "!has(object.status.loadBalancer.ingress)"}
healthy: {object: {kind: Service, name: web}, where: has(object.status.loadBalancer.ingress)}
