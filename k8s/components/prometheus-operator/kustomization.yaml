# Scraping, alerts and the dashboard, for a cluster with the Prometheus operator.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - pod-monitor.yaml
  - rules.yaml
  - ../../../deploy/grafana
