apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: shop
          image: busybox:1
          command: [sh, -c, "echo {{ .Chart.Version }} ${STATE:-closed}; exec sleep 3600"]
