# It speaks in its first run, and is silent in its second.
apiVersion: v1
kind: Pod
metadata: {name: restarted}
spec:
  volumes: [{name: memory, emptyDir: {}}]
  containers:
    - name: main
      image: busybox:1
      command: [sh, -c, "test -e /memory/ran && exec sleep 3600; touch /memory/ran; echo first run; exit 1"]
      volumeMounts: [{name: memory, mountPath: /memory}]
