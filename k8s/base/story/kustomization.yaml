resources:
  - ../model
nameSuffix: -story
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/component: story
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: "1", memory: 2Gi}
