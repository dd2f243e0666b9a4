# An init container copies /weights from the image gec-models to /models in every pod.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: models, emptyDir: {}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: models, mountPath: /models, readOnly: true}
      - op: add
        path: /spec/template/spec/initContainers
        value:
          - name: models
            image: gec-models
            command: [cp, -R, /weights/., /models]
            resources:
              requests: {cpu: 100m, memory: 64Mi}
              limits: {memory: 256Mi}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities:
                drop: [ALL]
            volumeMounts:
              - {name: models, mountPath: /models}
