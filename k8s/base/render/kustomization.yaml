resources:
  - ../model
nameSuffix: -render
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: render
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 500m, memory: 2Gi}
      - op: replace
        path: /spec/template/spec/containers/0/resources/limits/memory
        value: 4Gi # the painter, and two of the longest books
