# A large model on a GPU of its own writes the pages. While it is away, the embedded writer does.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - vllm.yaml
configMapGenerator:
  - name: taletorium-writer
    literals:
      - model=Qwen/Qwen2.5-7B-Instruct
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: taletorium-story
      spec:
        template:
          spec:
            containers:
              - name: taletorium
                env:
                  - name: TALETORIUM_WRITER
                    valueFrom:
                      configMapKeyRef:
                        name: taletorium-writer
                        key: model
                  - name: TALETORIUM_WRITER_URL
                    value: http://taletorium-writer:8000/v1
