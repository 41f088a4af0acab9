# Uses every step and check. The bug is a label that the trigger sets for an instant, which only a watch can see.
apiVersion: kuberepro/v1
kind: Case
name: everything
project: {name: site, chart: chart}
versions: [0.1.0]
kubernetes: 1.34
profile: kind.yaml
hold: 2s
within: 2s
timeout: 30s

x-site: &site {namespace: site, service: site, port: 80}
x-flicker: &flicker
  object: {kind: ConfigMap, name: flag}
  where: object.metadata.labels.state == "bad"

setup:
  - limitPulls: {image: nginx, status: 429}
  - useCompanyMirror: {}
  - install: {values: values.yaml}
  - createPullSecret: pull
  - apply: exported.yaml
  - apply: restarted.yaml
  - apply: {file: more, namespace: site, serverSide: true}
  - delete: {file: more/doomed.yaml, namespace: site}
  - kubectl: [apply, -k, overlay]
  - kubectl: [create, configmap, copied, "--from-file=text=repository/a file.txt"]
  - create: generated.yaml
    capture: generated
  - git: {repository: demo, folder: repository}
    capture: commit
  - kubectl: [exec, -n, kuberepro-git, deployment/git, --, git, ls-remote, "git://git.kuberepro-git.svc.cluster.local/demo"]
    capture: remote
    id: remote
  - kubectl: [create, configmap, "at-${commit}", "--from-literal=remote=${remote}"]
  - helm: {install: killed, chart: chart, values: never-ready.yaml, wait: true}
    killAfter: 3s
    id: killed
  - helm: {install: gone, chart: chart, namespace: gone, values: slow-hook.yaml}
  - helm: {upgrade: gone, chart: chart, namespace: gone, values: never-ready.yaml}
  - helm: {rollback: gone, namespace: gone, wait: true, timeout: 1m}
  - helm: {uninstall: gone, namespace: gone, timeout: 1s} # which is no reason to give up on a hook that is not failing
  - kubectl: [wait, configmap/flag, --for=delete, --timeout=1h]
    killAfter: 1s
    id: waited
  - kubectl: [get, configmap/absent]
    mayFail: true
    id: absent
  - kubectl: [exec, -n, site, deployment/site, --, sh, -c, "echo x >>/tmp/count"]
    until: [{exec: {namespace: site, selector: app=site, command: [wc, -l, /tmp/count], prints: "2 "}}]
    times: 3
    timeout: 1s
  - onNodes: kubectl --kubeconfig /etc/kubernetes/admin.conf create configmap from-the-node-${version}
  - kubectl: [no-such-command]
    only: {kubernetes: <1.20}
  - timeout: 20s
    wait:
      - {step: killed, where: '!step.ok && step.output.contains("killed after 3s")'}
      - {step: waited, where: '!step.ok && step.output.contains("killed after 1s")'}
      - {step: absent, where: step.output.contains("NotFound")}
      - {step: remote, where: step.ok && step.output.contains("refs/heads/main")}
      - object: {kind: Secret, selector: "name=killed,status=pending-install"}
      - absent: {kind: Secret, namespace: gone}
      - object: {kind: Secret, namespace: site, name: pull}
      - exactly: {kind: ConfigMap, namespace: site, selector: from=more, names: kept}
      - object: {kind: ConfigMap, name: over-layered}
      - object: {kind: ConfigMap, name: "${generated}"}
      - {object: {kind: ConfigMap, name: copied}, where: object.data.text == "some text\n"}
      - {object: {kind: ConfigMap, name: "at-${commit}"}, where: 'object.data.remote.startsWith("${commit}")'}
      - object: {kind: ConfigMap, name: from-the-node-0.1.0}
      - {object: {kind: Node}, where: object.metadata.labels.profile == "own"}
      - rolledOut: {namespace: site, names: site}
      - event: {namespace: site, kind: Pod, reason: Started}
      - log: {namespace: site, selector: app=site, container: site}
        where: log.line == "greeting is hello"
      - object: {kind: Pod, name: restarted}
        where: object.status.containerStatuses[0].restartCount == 1 && object.status.containerStatuses[0].ready
      - log: {pod: restarted, matches: first run}
      - exec: {namespace: site, selector: app=site, command: [sh, -c, "cat /tmp/count; false"]}
        where: '!exec.ok && exec.output == "x\nx"'
      - canI: {account: "site:default", verb: get, resource: secrets, namespace: site}
        where: "!canI.allowed"
      - denied: {file: more/kept.yaml, message: no such namespace}
        only: {kubernetes: <1.20}
      - http: {<<: *site}
        where: http.body == "hello\n"
      - http: {<<: *site, path: /cgi-bin}
        where: http.status == 302 && http.headers.location == "/cgi-bin/"
      - http: {<<: *site, path: /cgi-bin/events, patience: 1s}
        where: http.events[0].data == "tick"
      - http: {<<: *site, path: /cgi-bin/hang, patience: 1s, control: /}
        where: http.silent
      - http: {namespace: site, selector: app=site, port: 9}
        never: 1s

trigger:
  - kubectl: [get, configmap/flag, "--output=jsonpath={.data.next}"]
    capture: next
  - kubectl: [label, --overwrite, configmap/flag, "state=${next}"]
  - kubectl: [label, configmap/flag, state-]

symptom:
  - {<<: *flicker, ever: 3s}
healthy:
  - {<<: *flicker, never: 3s}

fixes:
  - name: leave-it
    expect: ineffective
    inert: true
    steps: [{kubectl: [annotate, configmap/flag, tried=yes]}]
    inEffect: [{object: {kind: ConfigMap, name: flag}, where: has(object.metadata.annotations.tried)}]
  - name: set-it-well
    documented: true
    steps:
      - kubectl: [patch, configmap/flag, --patch, "data: {next: good}"]
