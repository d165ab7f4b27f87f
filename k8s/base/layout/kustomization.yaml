resources:
  - ../model
nameSuffix: -layout
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: layout
