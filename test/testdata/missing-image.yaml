apiVersion: v1
kind: Pod
metadata: {name: server}
spec:
  containers:
    - name: server
      image: registry.example.invalid/no/such-image:1.0
