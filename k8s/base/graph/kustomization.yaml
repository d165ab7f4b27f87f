resources:
  - ../model
nameSuffix: -graph
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: graph
