# The test adds the name, the project and the profile.
versions: [1.0.0]
setup:
  - install: {namespace: shop}
symptom:
  - log: {namespace: shop, selector: app=shop, matches: ^1.1.0 closed$}
healthy:
  - log: {namespace: shop, selector: app=shop, matches: ^1.1.0 open$}
fixes:
  - name: open-it
    steps:
      - kubectl: [set, env, --namespace, shop, deployment/shop, STATE=open]
