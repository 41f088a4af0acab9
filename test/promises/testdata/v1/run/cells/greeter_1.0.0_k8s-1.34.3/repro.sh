#!/usr/bin/env bash
# greeter: The greeter reads a key that its settings lack
# These are the steps that kuberepro ran on greeter 1.0.0 on Kubernetes 1.34.3, with the verdict reproduced.
# They need kind, kubectl, helm and curl, use upstream's own files and images, and leave your kubeconfig alone.
#
#   bash repro.sh          reproduce it
#   bash repro.sh --fix    also try upgrade
#
# CLUSTER, NODE_IMAGE, KIND_CONFIG and GITHUB replace the cluster's name, its image, its configuration and https://github.com.
set -eu
cluster=${CLUSTER:-repro-greeter}
patience=300 # seconds, for each wait

# rolled_out NAMESPACE [NAME]...: waits for the named workloads, or for all.
rolled_out() {
  local all workload
  all=$(kubectl get deployments,statefulsets,daemonsets -n "$1" -o name) || exit 1
  for workload in "${@:2}"; do
    grep -q "/$workload$" <<<"$all" || { echo "no workload $workload in $1" >&2; exit 1; }
  done
  for workload in $all; do
    [[ $# == 1 || " ${*:2} " == *" ${workload#*/} "* ]] || continue
    kubectl rollout status -n "$1" "$workload" --timeout="${patience}s" || exit 1
  done
}

# see PATTERN COMMAND...: runs the command until it prints a line that matches, and shows that line.
see() {
  local end=$((SECONDS + patience))
  until grep -aE -m1 -e "$1" >seen < <("${@:2}" 2>&1); do
    ((SECONDS < end)) || { echo "never saw /$1/ from: ${*:2}" >&2; exit 1; }
    sleep 1
  done
  cut -c 1-300 seen
}

# in_pod NAMESPACE SELECTOR ARGUMENT...: kubectl exec in the first pod that is selected.
in_pod() { kubectl exec -n "$1" "$(kubectl get pods -n "$1" -l "$2" -o 'jsonpath={.items[0].metadata.name}')" "${@:3}"; }

create_cluster() {
  cat >kind.yaml <<'EOF'
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
EOF
  kind create cluster --name "$cluster" --image "${NODE_IMAGE:-kindest/node:v1.34.3}" --config "${KIND_CONFIG:-kind.yaml}" --wait 2m
}

set_up() {
  kubectl create configmap settings --from-literal=text=hello
  mkdir -p ./manifests-1.0.0
  cat >manifests-1.0.0/release.yaml <<'EOF'
apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: greeter}}
  template:
    metadata: {labels: {app: greeter}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - {name: greeter, image: "busybox:1", command: [sleep, "3600"], env: [{name: KEY, value: greeting}], volumeMounts: [{name: settings, mountPath: /settings}]}
      volumes: [{name: settings, configMap: {name: settings}}]
EOF
  kubectl get namespace default >/dev/null 2>&1 || kubectl create namespace default
  kubectl apply -f manifests-1.0.0/release.yaml --namespace default
  [[ -z $(kubectl get crd -o name) ]] || kubectl wait --for=condition=Established crd --all --timeout=1m
  rolled_out default
}

trigger() {
  echo true >./greet.ok
  {
    kubectl exec deployment/greeter -- sh -c 'cat /settings/$KEY'
  } >./greet.output 2>&1 || echo false >./greet.ok
  cat ./greet.output
}

see_the_symptom() {
  see '(^| )false( |$)' cat ./greet.ok
  see 'No such file' cat ./greet.output
  see hello in_pod default app=greeter -- cat /settings/text
}

fix() {
  mkdir -p ./manifests-1.1.0
  cat >manifests-1.1.0/release.yaml <<'EOF'
apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: greeter}}
  template:
    metadata: {labels: {app: greeter}}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - {name: greeter, image: "busybox:1", command: [sleep, "3600"], env: [{name: KEY, value: text}], volumeMounts: [{name: settings, mountPath: /settings}]}
      volumes: [{name: settings, configMap: {name: settings}}]
EOF
  kubectl get namespace default >/dev/null 2>&1 || kubectl create namespace default
  kubectl apply -f manifests-1.1.0/release.yaml --namespace default
  [[ -z $(kubectl get crd -o name) ]] || kubectl wait --for=condition=Established crd --all --timeout=1m
  rolled_out default
}

see_it_work() {
  see '(^| )true( |$)' cat ./greet.ok
  see '(^| )hello( |$)' cat ./greet.output
}

case "$*" in
  "") steps() { create_cluster; set_up; trigger; see_the_symptom; sleep 2; see_the_symptom; } ;;
  --fix) steps() { create_cluster; set_up; trigger; see_the_symptom; sleep 2; see_the_symptom; fix; trigger; see_it_work; sleep 2; see_it_work; } ;;
  *) echo "usage: bash repro.sh [--fix]" >&2; exit 2 ;;
esac
cd "$(mktemp -d)"
export KUBECONFIG=$PWD/kubeconfig
unset "${!HELM_@}"
trap 'echo "To look around: export KUBECONFIG=$KUBECONFIG"; echo "To finish: kind delete cluster --name $cluster"' EXIT
steps
echo "Done: every step ran, and every wait saw what it was waiting for."
