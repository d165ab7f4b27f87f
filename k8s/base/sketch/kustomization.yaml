resources:
  - ../workload
nameSuffix: -sketch
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: sketch
