apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: greeter}}
  template:
    metadata: {labels: {app: greeter}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - {name: greeter, image: "busybox:1", command: [sleep, "3600"], env: [{name: KEY, value: text}], volumeMounts: [{name: settings, mountPath: /settings}]}
      volumes: [{name: settings, configMap: {name: settings}}]
