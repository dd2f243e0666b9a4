# Scrapes, alerts and the dashboard, for the Prometheus Operator and Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - pod-monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: gec-dashboard
    files: [gec-grpc.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
