apiVersion: apps/v1
kind: Deployment
metadata: {name: server}
spec:
  selector: {matchLabels: {app: server}}
  template:
    metadata: {labels: {app: server}}
    spec:
      containers:
        - name: server
          image: busybox:1
          command:
            - sh
            - -ec
            - |
              mkdir -p /www/cgi-bin && cd /www && echo hello >index.html
              printf '#!/bin/sh\n[ -e /awake ] || sleep 5\nprintf "Content-Type: text/plain\\r\\n\\r\\nawake"\n' >cgi-bin/answer
              chmod +x cgi-bin/answer
              exec httpd -f
          readinessProbe: {httpGet: {port: 80}, periodSeconds: 1}
