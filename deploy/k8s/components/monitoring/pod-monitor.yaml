apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: gec
spec:
  # The queries select by job: gec-gateway or gec-triton.
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [gec-gateway, gec-triton]}
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
