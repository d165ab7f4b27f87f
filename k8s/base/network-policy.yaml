# The model services ask for no credentials, so only the gateway may call them. Anyone may scrape their metrics.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: taletorium-models
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: taletorium
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: NotIn
        values: [gateway]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: taletorium
              app.kubernetes.io/component: gateway
    - ports:
        - port: 8080
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: taletorium-gateway
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: taletorium
      app.kubernetes.io/component: gateway
  ingress:
    - ports:
        - port: 50051
        - port: 8080
