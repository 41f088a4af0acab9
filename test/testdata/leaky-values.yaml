adminPassword: CANARY-helm-6
