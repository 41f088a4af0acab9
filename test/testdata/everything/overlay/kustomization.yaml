resources: [../base]
namePrefix: over-
