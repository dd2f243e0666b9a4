# For promtool. test_alerts.py writes rules.yaml from the manifests.
rule_files: [rules.yaml]
evaluation_interval: 1m
# Left to chance, an alert may read its records a minute late.
group_eval_order: [gec.records, gec.alerts]
tests:
  - name: callers' mistakes and refused bulk work are no cause for alarm
    interval: 1m
    input_series:
      - &up {series: 'up{job="gec-gateway"}', values: 1+0x400}
      - &answers {series: 'gec_requests_total{namespace="gec", method="Correct", priority="interactive", code="OK"}', values: 0+6000x400}
      - {series: 'gec_requests_total{namespace="gec", method="Correct", priority="interactive", code="INVALID_ARGUMENT"}', values: 0+6000x400}
      - {series: 'gec_requests_total{namespace="gec", method="Correct", priority="bulk", code="RESOURCE_EXHAUSTED"}', values: 0+6000x400}
      - {series: 'gec_degraded_answers_total{namespace="gec"}', values: 0+1x400}
      - &small {series: 'gec_request_seconds_count{namespace="gec", method="Correct", profile="fast", priority="interactive", size="small"}', values: 0+1000x400}
      - {series: 'gec_request_seconds_bucket{namespace="gec", method="Correct", profile="fast", priority="interactive", size="small", le="0.1"}', values: 0+990x400}
      - {series: 'gec_model_up{namespace="gec", version="v1", backend="local"}', values: 1+0x400}
      - {series: 'gec_queue_work_seconds{namespace="gec"}', values: 1+0x400}
      - &calls {series: 'nv_inference_request_success{namespace="gec", job="gec-triton", model="uk-tagger"}', values: 0+100x400}
      - {series: 'nv_inference_queue_duration_us{namespace="gec", job="gec-triton", model="uk-tagger"}', values: 0+100000x400}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 6h}

  - name: degraded answers burn the budget, and the page ends soon after they do
    interval: 1m
    input_series:
      - *up
      - *answers
      - {series: 'gec_degraded_answers_total{namespace="gec"}', values: 0+0x300 0+6000x4 24000+0x90}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 306m
        exp_samples: [{labels: '{alertname="GecErrorBudgetFastBurn"}', value: 1}]
      - {expr: *firing, eval_time: 312m}

  - name: a few refusals for hours burn it slowly
    interval: 1m
    input_series:
      - *up
      - *answers
      - {series: 'gec_requests_total{namespace="gec", method="Correct", priority="interactive", code="RESOURCE_EXHAUSTED"}', values: 0+60x400}
    promql_expr_test:
      - {expr: *firing, eval_time: 6h, exp_samples: [{labels: '{alertname="GecErrorBudgetSlowBurn"}', value: 1}]}

  - name: slow calls
    interval: 1m
    input_series:
      - *up
      - *small
      - {series: 'gec_request_seconds_bucket{namespace="gec", method="Correct", profile="fast", priority="interactive", size="small", le="0.1"}', values: 0+700x400}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: [{labels: '{alertname="GecLatencyBudgetBurn"}', value: 1}]}

  - name: no gateway
    interval: 1m
    input_series:
      - {series: 'up{job="gec-gateway", pod="a"}', values: 1 0+0x20}
      - {series: 'up{job="gec-gateway", pod="b"}', values: 1+0x10 0+0x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="GecGatewaysDown"}', value: 1}]}

  - name: a dead model, and then full queues
    interval: 1m
    input_series:
      - *up
      - *calls
      - {series: 'gec_model_up{namespace="gec", version="v1", backend="triton"}', values: 0+0x10 1+0x30}
      - {series: 'gec_queue_work_seconds{namespace="gec"}', values: 5+0x40}
      - {series: 'nv_inference_queue_duration_us{namespace="gec", job="gec-triton", model="uk-tagger"}', values: 0+10000000x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 8m, exp_samples: [{labels: '{alertname="GecModelDown"}', value: 1}]}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GecQueueBacklog"}', value: 1}
          - {labels: '{alertname="GecTritonQueueSlow"}', value: 1}
