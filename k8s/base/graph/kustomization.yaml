resources:
  - ../workload
nameSuffix: -graph
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: graph
