# Mounts the claim gec-models at /models in every pod. It must be readable from many nodes.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: models, persistentVolumeClaim: {claimName: gec-models, readOnly: true}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: models, mountPath: /models, readOnly: true}
