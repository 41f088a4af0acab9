apiVersion: v1
kind: ConfigMap
metadata: {name: kept, labels: {from: more}}
