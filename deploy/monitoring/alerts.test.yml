rule_files: [alerts.yml]
evaluation_interval: 5s
tests:
  - interval: 5s
    input_series:
      - { series: 'flashgate_backlog_age_seconds{instance="a"}', values: 0 0 0 5 10 15 20 25 30 35 0 }
    alert_rule_test:
      - { eval_time: 20s, alertname: FlashgateBacklog, exp_alerts: [] }
      - eval_time: 45s
        alertname: FlashgateBacklog
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Purchases are waiting to be recorded. }
