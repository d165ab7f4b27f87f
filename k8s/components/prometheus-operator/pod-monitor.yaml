apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: taletorium
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: taletorium
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: http
      interval: 15s
