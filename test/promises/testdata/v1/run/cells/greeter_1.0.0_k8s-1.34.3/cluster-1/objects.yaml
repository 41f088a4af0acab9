apiVersion: v1
data:
  text: hello
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-26T12:52:00Z"
  labels:
    greeting: hello
  name: settings
  namespace: default
  resourceVersion: "399"
  uid: 8ae22ad7-b4ec-4583-8451-fbfd4e641ce6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-26T12:52:00Z"
  generation: 2
  name: greeter
  namespace: default
  resourceVersion: "432"
  uid: 09e36775-6c6c-46c3-a8c5-832babf63e01
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: greeter
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: greeter
    spec:
      containers:
      - command:
        - sleep
        - "3600"
        env:
        - name: KEY
          value: text
        image: busybox:1
        imagePullPolicy: IfNotPresent
        name: greeter
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /settings
          name: settings
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 0
      volumes:
      - configMap:
          defaultMode: 420
          name: settings
        name: settings
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-26T12:52:17Z"
    lastUpdateTime: "2026-12-26T12:52:17Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-26T12:52:00Z"
    lastUpdateTime: "2026-12-26T12:52:17Z"
    message: ReplicaSet "greeter-79dcf95788" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-26T12:52:16Z"
  generateName: greeter-79dcf95788-
  generation: 1
  labels:
    app: greeter
    pod-template-hash: 79dcf95788
  name: greeter-79dcf95788-qk5jg
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: greeter-79dcf95788
    uid: cfcbcd09-b60c-474a-bad5-5484ae5c3342
  resourceVersion: "430"
  uid: 74e9be1d-aa20-47a2-a33e-f9ec5db3e68f
spec:
  containers:
  - command:
    - sleep
    - "3600"
    env:
    - name: KEY
      value: text
    image: busybox:1
    imagePullPolicy: IfNotPresent
    name: greeter
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /settings
      name: settings
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-s9s5r
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: kuberepro-0-pybtbe-1-1-control-plane
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 0
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - configMap:
      defaultMode: 420
      name: settings
    name: settings
  - name: kube-api-access-s9s5r
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-26T12:52:17Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-12-26T12:52:16Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-12-26T12:52:17Z"
    observedGeneration: 1
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-12-26T12:52:17Z"
    observedGeneration: 1
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-26T12:52:16Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://b542798778359aff00e101bf43fc748289805b7906a1ce5bee853f0551d5a3f2
    image: docker.io/library/busybox:1
    imageID: docker.io/library/busybox@sha256:75f2dd583e6d9ecdd2932a655969a38f7507863caf584eaff302815e641816b1
    lastState: {}
    name: greeter
    ready: true
    resources: {}
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-12-26T12:52:17Z"
    volumeMounts:
    - mountPath: /settings
      name: settings
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-s9s5r
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 10.89.0.8
  hostIPs:
  - ip: 10.89.0.8
  observedGeneration: 1
  phase: Running
  podIP: 10.244.0.4
  podIPs:
  - ip: 10.244.0.4
  qosClass: BestEffort
  startTime: "2026-12-26T12:52:16Z"
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "1"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-26T12:52:16Z"
  generation: 1
  labels:
    app: greeter
    pod-template-hash: 79dcf95788
  name: greeter-79dcf95788
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: greeter
    uid: 09e36775-6c6c-46c3-a8c5-832babf63e01
  resourceVersion: "431"
  uid: cfcbcd09-b60c-474a-bad5-5484ae5c3342
spec:
  replicas: 1
  selector:
    matchLabels:
      app: greeter
      pod-template-hash: 79dcf95788
  template:
    metadata:
      labels:
        app: greeter
        pod-template-hash: 79dcf95788
    spec:
      containers:
      - command:
        - sleep
        - "3600"
        env:
        - name: KEY
          value: text
        image: busybox:1
        imagePullPolicy: IfNotPresent
        name: greeter
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /settings
          name: settings
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 0
      volumes:
      - configMap:
          defaultMode: 420
          name: settings
        name: settings
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "1"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-26T12:52:00Z"
  generation: 2
  labels:
    app: greeter
    pod-template-hash: 84dc98844d
  name: greeter-84dc98844d
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: greeter
    uid: 09e36775-6c6c-46c3-a8c5-832babf63e01
  resourceVersion: "414"
  uid: 615e7955-e3b3-4be3-85ed-601946ee754d
spec:
  replicas: 0
  selector:
    matchLabels:
      app: greeter
      pod-template-hash: 84dc98844d
  template:
    metadata:
      labels:
        app: greeter
        pod-template-hash: 84dc98844d
    spec:
      containers:
      - command:
        - sleep
        - "3600"
        env:
        - name: KEY
          value: greeting
        image: busybox:1
        imagePullPolicy: IfNotPresent
        name: greeter
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /settings
          name: settings
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 0
      volumes:
      - configMap:
          defaultMode: 420
          name: settings
        name: settings
status:
  observedGeneration: 2
  replicas: 0
