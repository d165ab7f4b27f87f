resources:
  - ../../../base/autoscaler
nameSuffix: -gateway
labels:
  - pairs:
      app.kubernetes.io/component: gateway
patches:
  - target:
      kind: HorizontalPodAutoscaler
    patch: |-
      - op: replace
        path: /spec/scaleTargetRef/name
        value: taletorium-gateway
      - op: replace
        path: /spec/minReplicas
        value: 2
