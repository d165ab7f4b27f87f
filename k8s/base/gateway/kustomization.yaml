resources:
  - ../workload
  - volume.yaml
nameSuffix: -gateway
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: gateway
patches:
  - path: state.yaml
