# The cell that has finished before a fault comes.
apiVersion: kuberepro/v1
kind: Case
name: first
kubernetes: [1.34]
hold: 1s
symptom: [{absent: {kind: ConfigMap, name: flag}}]
healthy: [{object: {kind: ConfigMap, name: flag}}]
