# The image is missing, and the mirror never hears of it.
apiVersion: v1
kind: Pod
metadata: {name: server}
spec:
  containers:
    - name: server
      image: never-loaded:1.0
      imagePullPolicy: Never
