# Gives a share of a GPU each to the five services with networks. It needs NVIDIA's device plugin with time-slicing
# and `renameByDefault: true`, which offers the shares as nvidia.com/gpu.shared.
resources:
  - ../../base
patches:
  - target:
      kind: Deployment
      labelSelector: app.kubernetes.io/component in (story, mapping, layout, sketch, render)
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu.shared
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
      labelSelector: app.kubernetes.io/component in (story, mapping, layout, sketch, render)
    patch: |-
      - op: replace
        path: /spec/maxReplicas
        value: 2
