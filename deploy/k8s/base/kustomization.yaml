apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gec
resources:
  - namespace.yaml
  - gateway.yaml
  - network-policy.yaml
# A change to these rolls the gateways. docs/gateway.md lists the settings.
configMapGenerator:
  - name: gec-gateway
    literals:
      # Longer than a connection lasts, so that clients have left before the port closes.
      - GEC_SHUTDOWN_DELAY_SECONDS=15
      - GEC_CONNECTION_SECONDS=10
