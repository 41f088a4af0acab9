apiVersion: apps/v1
kind: Deployment
metadata: {name: site}
spec:
  selector:
    matchLabels: {app: site}
  template:
    metadata:
      labels: {app: site}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: site
          image: {{ .Values.image }}
          ports: [{name: web, containerPort: 8080}]
          readinessProbe: {tcpSocket: {port: {{ .Values.probePort }}}, periodSeconds: 1}
          command:
            - sh
            - -ec
            - |
              mkdir -p /www/cgi-bin && cd /www
              echo {{ .Values.greeting }} >index.html && echo greeting is {{ .Values.greeting }}
              printf '#!/bin/sh\nsleep 9' >cgi-bin/hang
              printf '#!/bin/sh\necho Content-Type: text/event-stream; echo; echo data: tick; echo; sleep 9' >cgi-bin/events
              chmod +x cgi-bin/*
              exec httpd -f -p 8080
---
apiVersion: v1
kind: Service
metadata: {name: site}
spec:
  selector: {app: site}
  ports: [{port: 80, targetPort: web}]
