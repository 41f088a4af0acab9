apiVersion: kuberepro/v1
kind: Case
name: slow-policy
kubernetes: 1.34
hold: 3s
x-call: &call {pod: client, command: [wget, -qO-, -T, "2", "http://web"]}
setup:
  - apply: pods.yaml
  - wait: {exec: *call}
  # As on a busy host, the add-on takes far longer than the hold to write its rules.
  - kubectl: [exec, -n, kube-system, daemonset/kube-router, --, sed, -i, 2i sleep 15, /drop/iptables-restore]
trigger: {apply: deny.yaml}
symptom: {exec: *call, where: '!exec.ok && exec.output.contains("timed out")'}
healthy: {exec: *call}
