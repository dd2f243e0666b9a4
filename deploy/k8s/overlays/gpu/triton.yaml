apiVersion: apps/v1
kind: Deployment
metadata:
  name: gec-triton
  labels:
    app.kubernetes.io/name: gec-triton
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gec-triton
  strategy:
    rollingUpdate:
      # An upgrade needs one spare GPU.
      maxUnavailable: 0
      maxSurge: 1
  minReadySeconds: 30
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gec-triton
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: gec-triton
      containers:
        - name: server
          image: gec-grpc-triton:0.6.0
          args: [--device=cuda, --connection-seconds=10]
          ports:
            - {name: grpc, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 12Gi, nvidia.com/gpu: 1}
          # Triton is healthy once every model has loaded and warmed up.
          startupProbe:
            grpc: {port: 8001}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 8001}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            grpc: {port: 8001}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Time for DNS to drop the pod, and for the gateways' connections to end.
            preStop:
              sleep: {seconds: 45}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        # Triton talks to its Python models through it, and a container's own is 64 MB.
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gec-triton
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: gec-triton
  ports:
    - {name: grpc, port: 8001, targetPort: grpc, appProtocol: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gec-triton
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: gec-triton
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gec-triton
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: gec-triton
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: grpc
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: gec-gateway
    - ports:
        - port: metrics
      from:
        - namespaceSelector: {}
