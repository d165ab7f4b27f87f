# Runs the gateway from its own image, which has no models and no model libraries.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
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
                image: taletorium-gateway
