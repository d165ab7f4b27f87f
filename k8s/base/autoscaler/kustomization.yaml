resources:
  - autoscaler.yaml
