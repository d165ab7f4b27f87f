# The web page and the Connect API, behind the cluster's ingress controller, which ends TLS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: taletorium-gateway
      spec:
        template:
          spec:
            containers:
              - name: taletorium
                env:
                  # Whose X-Forwarded-For to believe. Narrow it to the controller's pods if the children's addresses are private.
                  - name: TALETORIUM_TRUSTED_PROXY
                    value: 10.0.0.0/8
