resources:
  - gateway
  - story
  - graph
  - mapping
  - layout
  - sketch
  - render
  - network-policy.yaml
