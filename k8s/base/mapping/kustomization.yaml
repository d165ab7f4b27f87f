resources:
  - ../model
nameSuffix: -mapping
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: mapping
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 250m, memory: 2Gi}
