#!/bin/sh
# Prints rules.yml as the Prometheus operator wants it, which kustomize cannot do. After changing a rule, run:
#   deploy/prometheus/wrap-rules.sh > k8s/components/prometheus-operator/rules.yaml
set -e
cat <<END
# Made by deploy/prometheus/wrap-rules.sh. Edit rules.yml there, not this file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: taletorium
spec:
END
sed 's/^/  /' "$(dirname "$0")/rules.yml"
