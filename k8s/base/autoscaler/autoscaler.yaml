apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: taletorium
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: taletorium
  minReplicas: 1
  maxReplicas: 8
  metrics:
    # In cores, not as a share of the request: a process that works all the time keeps a core busy, on a GPU too.
    - type: Resource
      resource:
        name: cpu
        target:
          type: AverageValue
          averageValue: 700m
