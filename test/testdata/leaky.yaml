# Every value that starts with CANARY must be redacted. Each is printed after a word that must stay.
apiVersion: v1
kind: Secret
metadata: {name: in-a-file}
stringData: {a: "CANARY-file/1+x y"}
---
apiVersion: v1
kind: Pod
metadata: {name: server, labels: {app: server}}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - name: talks
      image: busybox:1
      env:
        - {name: FROM_FILE, valueFrom: {secretKeyRef: {name: in-a-file, key: a}}}
        - {name: FROM_CLUSTER, valueFrom: {secretKeyRef: {name: generated, key: a}}}
        - name: DB_PASSWORD
          value: CANARY-env-2
      command:
        - sh
        - -c
        - |
          c=CAN; c=${c}ARY # so that this file does not give the next ones away
          echo "seen-plain $FROM_FILE $FROM_CLUSTER $DB_PASSWORD"
          echo "seen-base64 $(printf %s "$FROM_FILE" | base64) $(printf %s "user:$FROM_CLUSTER" | base64)"
          echo "seen-url $c-file%2F1%2Bx+y"
          echo "seen-cookie Set-""Cookie: id=$c-cookie-3; Path=/"
          echo "seen-bearer Authorization: ""Bearer $c-bearer-4"
          printf 'seen-key\n-----BEGIN PRIVATE %s-----\n%s\n-----END PRIVATE %s-----\n' KEY "${c}key5" KEY
          echo "seen-account $(cat /var/run/secrets/kubernetes.io/serviceaccount/token)"
          echo broken >/tmp/state
          exec sleep 86400
    - name: crashes
      image: busybox:1
      env: [{name: FROM_CLUSTER, valueFrom: {secretKeyRef: {name: generated, key: a}}}]
      command: [sh, -c, '[ -e /once/ran ] && exec sleep 86400; touch /once/ran; echo "seen-previous $FROM_CLUSTER" | tee /dev/termination-log; exit 1']
      volumeMounts: [{name: once, mountPath: /once}]
    - name: floods
      image: busybox:1
      # It slows down short of 10 MiB, where the kubelet would start a new file.
      command: [sh, -c, 'yes "and so on, and so on, and so on, and so on, and so on, and so on" | head -n 30000; while sleep 1; do echo and on; done']
  volumes: [{name: once, emptyDir: {}}]
