apiVersion: apps/v1
kind: Deployment
metadata:
  name: gec-gateway
  labels:
    app.kubernetes.io/name: gec-gateway
spec:
  # No replicas: the autoscaler owns them.
  selector:
    matchLabels:
      app.kubernetes.io/name: gec-gateway
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 25%
  # Cluster DNS may take this long to show a new pod.
  minReadySeconds: 30
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gec-gateway
    spec:
      automountServiceAccountToken: false
      # Service links would add GEC_* variables, which the gateway refuses as unknown settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: gec-gateway
      containers:
        - name: server
          image: gec-grpc:0.6.0
          args: [serve]
          envFrom:
            - configMapRef:
                name: gec-gateway
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          resources:
            # The gateway starts a worker for each core of its limit.
            requests: {cpu: "2", memory: 768Mi}
            limits: {cpu: "2", memory: 1536Mi}
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
---
# Headless, so that clients spread their calls over the pods: dns:///gec.gec.svc:50051
apiVersion: v1
kind: Service
metadata:
  name: gec
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: gec-gateway
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
---
# For a mesh, a proxy, or a client that cannot balance.
apiVersion: v1
kind: Service
metadata:
  name: gec-vip
spec:
  selector:
    app.kubernetes.io/name: gec-gateway
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gec-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: gec-gateway
