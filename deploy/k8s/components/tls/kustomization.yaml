# TLS from the Secret gec-tls, as cert-manager writes it. Renewals need no restart.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: gec-gateway
    behavior: merge
    literals:
      - GEC_TLS_CERTIFICATE=/etc/gec-tls/tls.crt
      - GEC_TLS_KEY=/etc/gec-tls/tls.key
patches:
  - target: {kind: Deployment, name: gec-gateway}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: tls, secret: {secretName: gec-tls}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: tls, mountPath: /etc/gec-tls, readOnly: true}
