# Each query sums over the pods, and KEDA adds pods until each has no more than the threshold.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: gec-gateway
spec:
  scaleTargetRef: {name: gec-gateway}
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    - name: queued-seconds
      type: prometheus
      metadata:
        serverAddress: set in kustomization.yaml
        query: sum(avg_over_time(gec_queue_work_seconds{namespace="gec"}[1m]))
        threshold: "0.2"
        ignoreNullValues: "false"
    # A queue is empty until the pods are nearly full, so alone it would scale down too far.
    - name: cores
      type: prometheus
      metadata:
        serverAddress: set in kustomization.yaml
        query: sum(rate(process_cpu_seconds_total{namespace="gec", job="gec-gateway"}[1m]))
        threshold: "0.6"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: gec-triton
spec:
  scaleTargetRef: {name: gec-triton}
  minReplicaCount: 2
  maxReplicaCount: 8
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # A GPU node takes minutes to come back.
        scaleDown:
          stabilizationWindowSeconds: 900
          policies:
            - {type: Pods, value: 1, periodSeconds: 300}
  triggers:
    # Seconds of waiting a second: the mean number of calls in Triton's queues.
    - name: queued-calls
      type: prometheus
      metadata:
        serverAddress: set in kustomization.yaml
        query: sum(rate(nv_inference_queue_duration_us{namespace="gec"}[1m])) / 1e6
        threshold: "2"
        ignoreNullValues: "false"
