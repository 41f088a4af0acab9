# Its symptom is silence, which is also how a dead cluster looks.
apiVersion: kuberepro/v1
kind: Case
name: silent
kubernetes: [1.34]
hold: 6s
setup:
  - apply: server.yaml
  - wait: [{rolledOut: {names: server}}]
symptom:
  - http: &request {selector: app=server, port: 80, path: /cgi-bin/answer, patience: 1s, control: /}
    where: http.silent
healthy:
  - http: *request
    where: http.status == 200
fixes:
  - name: wake-it
    steps: [{kubectl: [exec, deployment/server, --, touch, /awake]}]
