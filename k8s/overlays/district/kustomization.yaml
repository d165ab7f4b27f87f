# Everything at once, as for a school district. Copy it, and set the images' names and the host.
resources:
  - ../gpu
components:
  - ../../components/postgres
  - ../../components/slim-gateway
  - ../../components/two-replicas
  - ../../components/ingress
  - ../../components/prometheus-operator
  - ../../components/vllm-writer
patches:
  - target:
      kind: Ingress
    patch: |-
      - op: replace
        path: /spec/rules/0/host
        value: &host tales.example.org
      - op: replace
        path: /spec/tls/0/hosts/0
        value: *host
