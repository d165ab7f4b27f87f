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
        value: {cpu: "1", memory: 2560Mi}
      - op: replace
        path: /spec/template/spec/containers/0/resources/limits/memory
        value: 4Gi
