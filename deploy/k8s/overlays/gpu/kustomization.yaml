# Gateways in front of a pool of Triton servers. It needs KEDA and the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gec
resources:
  - ../../base
  - triton.yaml
  - autoscalers.yaml
components:
  - ../../components/monitoring
configMapGenerator:
  - name: gec-gateway
    behavior: merge
    literals:
      - GEC_TRITON=dns:///gec-triton:8001
  - name: gec-autoscaling
    options:
      annotations:
        config.kubernetes.io/local-config: "true"
    literals:
      # Where KEDA finds your Prometheus.
      - prometheus=http://prometheus-operated.monitoring.svc:9090
replacements:
  - source: {kind: ConfigMap, name: gec-autoscaling, fieldPath: data.prometheus}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: [spec.triggers.*.metadata.serverAddress]
patches:
  # Without the models, a gateway's work is Python's, which uses one core.
  - target: {kind: Deployment, name: gec-gateway}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: "1"}
