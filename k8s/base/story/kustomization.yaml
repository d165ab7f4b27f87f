resources:
  - ../workload
nameSuffix: -story
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: story
