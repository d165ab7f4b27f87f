resources:
  - ../workload
nameSuffix: -layout
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: layout
