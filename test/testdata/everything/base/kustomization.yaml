resources: [map.yaml]
