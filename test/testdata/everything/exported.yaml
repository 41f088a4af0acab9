apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: flag
      resourceVersion: "812"
      uid: 0b1f3c52-6f0e-4a53-9d0b-1c7a3e5d2f10
      # With this, the new cluster would delete it at once.
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: elsewhere, uid: 7d9e1a44-2b6c-4f38-8a51-90c2d4e6b733}]
    data: {next: bad}
