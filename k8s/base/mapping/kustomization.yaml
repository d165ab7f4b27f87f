resources:
  - ../workload
nameSuffix: -mapping
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: mapping
