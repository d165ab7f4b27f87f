resources:
  - ../model
nameSuffix: -sketch
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: sketch
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 500m, memory: 1Gi}
