# For nodes with no GPU: the image without CUDA, and more cores for the writer.
resources:
  - ../../base
images:
  - name: taletorium
    newName: taletorium-cpu
patches:
  - target:
      kind: Deployment
      labelSelector: app.kubernetes.io/component=story
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests/cpu
        value: 2
      - op: replace
        path: /spec/template/spec/containers/0/resources/limits/cpu
        value: 4
