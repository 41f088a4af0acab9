name: Propose a case
description: A bug report that kuberepro should reproduce
title: "Case: "
body:
  - type: input
    id: report
    attributes: {label: The upstream report, description: Its address.}
    validations: {required: true}
  - type: textarea
    id: versions
    attributes: {label: Versions, description: "The project's and Kubernetes' versions that have the bug, and any that do not."}
    validations: {required: true}
  - type: textarea
    id: configuration
    attributes: {label: The failing configuration, description: "Manifests or values, or a case.yaml. Take your secrets out.", render: yaml}
    validations: {required: true}
  - type: textarea
    id: symptom
    attributes: {label: The symptom, description: "The exact message, status or answer.", render: text}
    validations: {required: true}
  - type: textarea
    id: healthy
    attributes: {label: A healthy install, description: What it shows in place of the symptom.}
    validations: {required: true}
  - type: textarea
    id: fixes
    attributes: {label: Fixes and workarounds, description: Popular ones that do not work are as welcome as those that do.}
