# Keeps the tales in your PostgreSQL server, so that there may be any number of gateways.
# The server's URL is the key `url` of the secret taletorium-database.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - autoscaler
patches:
  - path: gateway.yaml
  - patch: |-
      $patch: delete
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: tales-gateway
