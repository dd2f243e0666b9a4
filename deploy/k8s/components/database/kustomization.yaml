# Jobs and accounts, in the PostgreSQL database whose URL is the key "uri" of the Secret gec-database.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: gec-gateway
      spec:
        template:
          spec:
            containers:
              - name: server
                env:
                  - name: GEC_DATABASE
                    valueFrom:
                      secretKeyRef: {name: gec-database, key: uri}
