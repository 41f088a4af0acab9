apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2026-12-26T19:50:33Z"
  generation: 3
  name: demo
  namespace: default
  resourceVersion: "546"
  uid: 5694f306-0529-4439-bb19-80d31b1957bd
spec:
  progressDeadlineSeconds: 10
  replicas: 1
  selector:
    matchLabels:
      app: demo
  strategy:
    blueGreen:
      activeService: demo
      autoPromotionEnabled: false
  template:
    metadata:
      labels:
        app: demo
        edition: green
    spec:
      containers:
      - command:
        - sleep
        - "86400"
        image: busybox:1
        name: demo
        resources: {}
status:
  HPAReplicas: 1
  availableReplicas: 1
  blueGreen:
    activeSelector: 7f4659b8d5
  canary: {}
  conditions:
  - lastTransitionTime: "2026-12-26T19:50:35Z"
    lastUpdateTime: "2026-12-26T19:50:35Z"
    message: Rollout has minimum availability
    reason: AvailableReason
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-26T19:50:36Z"
    lastUpdateTime: "2026-12-26T19:50:36Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2026-12-26T19:50:36Z"
    lastUpdateTime: "2026-12-26T19:50:36Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2026-12-26T19:50:38Z"
    lastUpdateTime: "2026-12-26T19:50:38Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: "True"
    type: Paused
  - lastTransitionTime: "2026-12-26T19:50:51Z"
    lastUpdateTime: "2026-12-26T19:50:51Z"
    message: ReplicaSet "demo-9bd98d464" has timed out progressing.
    reason: ProgressDeadlineExceeded
    status: "False"
    type: Progressing
  controllerPause: true
  currentPodHash: 9bd98d464
  message: 'ProgressDeadlineExceeded: ReplicaSet "demo-9bd98d464" has timed out progressing.'
  observedGeneration: "3"
  pauseConditions:
  - reason: BlueGreenPause
    startTime: "2026-12-26T19:50:38Z"
  phase: Degraded
  readyReplicas: 1
  replicas: 2
  selector: app=demo,rollouts-pod-template-hash=7f4659b8d5
  stableRS: 7f4659b8d5
  updatedReplicas: 1
