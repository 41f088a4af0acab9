{{- if .Values.slowHook }}
apiVersion: batch/v1
kind: Job
metadata:
  name: slow
  annotations: {helm.sh/hook: pre-delete}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: slow, image: "busybox:1", command: [sleep, "2"]}]
{{- end }}
