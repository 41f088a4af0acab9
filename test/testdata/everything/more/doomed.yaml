apiVersion: v1
kind: ConfigMap
metadata: {name: doomed, labels: {from: more}}
