# Gives a GPU each to the two services whose models gain most from one.
resources:
  - ../../base
patches:
  - target:
      kind: Deployment
      labelSelector: app.kubernetes.io/component in (story, sketch)
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu
        value: 1
      - op: replace
        path: /spec/template/spec/containers/0/resources/limits/memory
        value: 6Gi # CUDA's libraries take memory on the host too
      - op: add
        path: /spec/template/spec/tolerations
        value:
          - key: nvidia.com/gpu
            operator: Exists
            effect: NoSchedule
  - target:
      kind: HorizontalPodAutoscaler
      labelSelector: app.kubernetes.io/component in (story, sketch)
    patch: |-
      - op: replace
        path: /spec/maxReplicas
        value: 4
