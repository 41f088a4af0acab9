apiVersion: kuberepro/v1
kind: Case
name: greeter
title: The greeter reads a key that its settings lack
why: Release 1.0.0 reads `greeting`, and the settings have `text`.
signatures: [["can't open '/settings/greeting'"]]

project: {name: greeter, manifests: "releases/${version}.yaml", namespace: default}
versions: [1.0.0, 1.1.0]
kubernetes: 1.34.3
affected: {version: <1.1}
hold: 2s
within: 5s

x-greeter: &greeter {selector: app=greeter}

setup:
  - kubectl: [create, configmap, settings, --from-literal=text=hello]
  - install: {}
trigger:
  - {kubectl: [exec, deployment/greeter, --, sh, -c, "cat /settings/$KEY"], id: greet, mayFail: true}
symptom:
  - {step: greet, where: '!step.ok && step.output.contains("No such file")'}
  - {exec: {<<: *greeter, command: [cat, /settings/text], prints: hello}}
healthy:
  - {step: greet, where: step.ok && step.output == "hello"}

fixes:
  - name: upgrade
    documented: true
    about: Upgrade to 1.1.0.
    steps: {install: {version: 1.1.0}}
  - name: add-a-label
    inert: true
    expect: ineffective
    steps: {kubectl: [label, configmap/settings, greeting=hello]}
    inEffect: {object: {kind: ConfigMap, selector: greeting=hello}}
