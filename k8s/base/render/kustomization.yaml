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
        value: {cpu: 500m, memory: 1536Mi}
