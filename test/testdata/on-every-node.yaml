# A web server on each worker, which answers with its pod's name.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: server}
spec:
  selector:
    matchLabels: {app: server}
  template:
    metadata:
      labels: {app: server}
    spec:
      containers:
        - name: server
          image: busybox:1
          command: [sh, -c, "hostname >/tmp/index.html; exec httpd -f -h /tmp"]
---
apiVersion: v1
kind: Service
metadata: {name: server}
spec:
  selector: {app: server}
  ports: [{port: 80}]
