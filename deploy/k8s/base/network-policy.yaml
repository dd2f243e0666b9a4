apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gec-gateway
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: gec-gateway
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: grpc
      from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              gec-grpc/client: "true"
    # Prometheus may be in any namespace, and the metrics hold no text.
    - ports:
        - port: metrics
      from:
        - namespaceSelector: {}
