# The dashboard as a ConfigMap, with the label that Grafana's sidecar looks for.
configMapGenerator:
  - name: taletorium-dashboard
    files: [taletorium.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
