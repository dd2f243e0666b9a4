# Two objectives, over 30 days:
#   99.9% of requests get a complete answer;
#   99% of small interactive calls to the fast profile take 100 ms or less.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: gec
spec:
  groups:
    - name: gec.records
      rules:
        # A caller's own mistakes do not count, nor does bulk work that is told to wait.
        - record: gec:requests:rate5m
          expr: |
            sum by (namespace) (
              rate(gec_requests_total{method!="GetInfo", code=~"OK|INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m])
              or rate(gec_requests_total{priority="interactive", code="RESOURCE_EXHAUSTED"}[5m])
            )
        # A degraded answer has the status OK, and is bad all the same.
        - record: gec:bad_requests:rate5m
          expr: |
            sum by (namespace) (
              rate(gec_requests_total{code=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m])
              or rate(gec_requests_total{priority="interactive", code="RESOURCE_EXHAUSTED"}[5m])
              or rate(gec_degraded_answers_total[5m])
            )
        - record: gec:small_calls:rate5m
          expr: |
            sum by (namespace) (
              rate(gec_request_seconds_count{method="Correct", profile="fast", priority="interactive", size="small"}[5m])
            )
        - record: gec:slow_small_calls:rate5m
          expr: |
            gec:small_calls:rate5m - sum by (namespace) (
              rate(gec_request_seconds_bucket{method="Correct", profile="fast", priority="interactive", size="small", le="0.1"}[5m])
            )
    - name: gec.alerts
      rules:
        - alert: GecErrorBudgetFastBurn
          expr: |
            sum_over_time(gec:bad_requests:rate5m[1h]) / sum_over_time(gec:requests:rate5m[1h]) > 14.4 * 0.001
            and gec:bad_requests:rate5m / gec:requests:rate5m > 14.4 * 0.001
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: Failed, refused and degraded answers took 2% of the month's budget in an hour.
            runbook: docs/runbook.md#gecerrorbudgetfastburn
        - alert: GecErrorBudgetSlowBurn
          expr: |
            sum_over_time(gec:bad_requests:rate5m[6h]) / sum_over_time(gec:requests:rate5m[6h]) > 6 * 0.001
            and sum_over_time(gec:bad_requests:rate5m[30m]) / sum_over_time(gec:requests:rate5m[30m]) > 6 * 0.001
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Failed, refused and degraded answers took 5% of the month's budget in six hours.
            runbook: docs/runbook.md#gecerrorbudgetslowburn
        - alert: GecLatencyBudgetBurn
          expr: |
            sum_over_time(gec:slow_small_calls:rate5m[1h]) / sum_over_time(gec:small_calls:rate5m[1h]) > 14.4 * 0.01
            and gec:slow_small_calls:rate5m / gec:small_calls:rate5m > 14.4 * 0.01
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: Calls over 100 ms took 2% of the month's budget in an hour.
            runbook: docs/runbook.md#geclatencybudgetburn
        - alert: GecGatewaysDown
          expr: absent(up{job="gec-gateway"} == 1)
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: No gateway can be scraped.
            runbook: docs/runbook.md#gecgatewaysdown
        - alert: GecModelDown
          expr: min by (namespace, version, backend) (gec_model_up) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A gateway gets no answer from {{ $labels.version }}.
            runbook: docs/runbook.md#gecmodeldown
        - alert: GecQueueBacklog
          expr: avg by (namespace) (avg_over_time(gec_queue_work_seconds[5m])) > 2
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The gateways have held seconds of work for longer than scaling should take.
            runbook: docs/runbook.md#gecqueuebacklog
        - alert: GecTritonQueueSlow
          expr: |
            sum by (namespace, model) (rate(nv_inference_queue_duration_us{job="gec-triton"}[5m]))
            / sum by (namespace, model) (rate(nv_inference_request_success{job="gec-triton"}[5m])) > 50000
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Calls to {{ $labels.model }} wait over 50 ms in Triton's queue.
            runbook: docs/runbook.md#gectritonqueueslow
