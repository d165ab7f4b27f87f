resources:
  - ../workload
nameSuffix: -render
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: render
