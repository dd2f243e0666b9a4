# The editor and LanguageTool's API, on port 8080 of the Service gec-vip.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: gec-gateway
    behavior: merge
    literals:
      - GEC_HTTP_PORT=8080
patches:
  - target: {kind: Deployment, name: gec-gateway}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/ports/-
        value: {name: http, containerPort: 8080}
  - target: {kind: Service, name: gec-vip}
    patch: |
      - op: add
        path: /spec/ports/-
        value: {name: http, port: 8080, targetPort: http}
  - target: {kind: NetworkPolicy, name: gec-gateway}
    patch: |
      - op: add
        path: /spec/ingress/0/ports/-
        value: {port: http}
