# The shape that all seven services share. Each folder beside this one gives it a name and a component label.
resources:
  - workload.yaml
