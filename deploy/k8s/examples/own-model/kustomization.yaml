# The GPU overlay with your own tagger and mutual TLS. docs/kubernetes.md gives the order of steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gec
resources:
  - ../../overlays/gpu
components:
  - ../../components/models-image
  - ../../components/tls
images:
  - {name: gec-grpc, newName: registry.example.com/gec-grpc}
  - {name: gec-grpc-triton, newName: registry.example.com/gec-grpc-triton}
  - {name: gec-models, newName: registry.example.com/gec-models, newTag: "2"}
configMapGenerator:
  - name: gec-gateway
    behavior: merge
    literals:
      - GEC_TAGGER=/models/2/uk-tagger
      - GEC_TLS_CLIENT_CA=/etc/gec-tls/ca.crt
patches:
  - target: {kind: Deployment, name: gec-triton}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --weights=uk-tagger/2=/models/2/uk-tagger
