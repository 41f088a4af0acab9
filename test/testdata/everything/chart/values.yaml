image: busybox:1
greeting: none
probePort: 8080
