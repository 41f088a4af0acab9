apiVersion: v1
kind: Pod
metadata:
  name: server
  labels: {app: server}
spec:
  containers:
    - name: server
      image: busybox:1
      command: [sh, -c, "echo broken >/tmp/state; exec sleep 3600"]
