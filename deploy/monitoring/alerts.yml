# Prometheus rules. docs/operating.md says what to do on each.
groups:
  - name: flashgate
    rules:
      - alert: FlashgateNodeDown
        expr: up{job="flashgate"} == 0
        for: 30s
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: FlashgateBacklog
        expr: max(flashgate_backlog_age_seconds) > 10
        for: 15s
        labels: { severity: critical }
        annotations: { summary: Purchases are waiting to be recorded. }
      - alert: FlashgateOutage
        expr: max by (store) (flashgate_breaker_open) == 1
        for: 15s
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.store }} cannot be reached." }
      - alert: FlashgateDrift
        expr: max(flashgate_alerts{kind="drift"}) > 0
        labels: { severity: critical }
        annotations: { summary: The audit of a sale does not balance. }
      - alert: FlashgateDeadLetters
        expr: max(flashgate_alerts{kind="dead_letters"}) > 0
        labels: { severity: warning }
        annotations: { summary: Some purchases could not be recorded. }
      - alert: FlashgateDeliveries
        expr: max(flashgate_alerts{kind="deliveries"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations: { summary: The shop is not taking its webhooks. }
      - alert: FlashgateEventBacklog
        expr: max by (receiver) (flashgate_event_backlog_age_seconds) > 30
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "Events for the {{ $labels.receiver }} are waiting to be sent." }
      - alert: FlashgateMail
        expr: max(flashgate_alerts{kind="mail"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations: { summary: The mail server is not taking messages. }
      - alert: FlashgateTexts
        expr: max(flashgate_alerts{kind="texts"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations: { summary: Text messages are held up or over their budget. }
      - alert: FlashgatePayments
        expr: max(flashgate_alerts{kind="payments"}) > 0
        labels: { severity: critical }
        annotations: { summary: "A provider or a refund is failing, or a payment is disputed or in doubt." }
      - alert: FlashgateUnexplained
        expr: max(flashgate_alerts{kind="unexplained"}) > 0
        labels: { severity: critical }
        annotations: { summary: A provider has taken money that matches no payment. }
      - alert: FlashgateRestored
        expr: max(flashgate_alerts{kind="restored"}) > 0
        labels: { severity: critical }
        annotations: { summary: "The database has been restored, and the sales are paused." }
      - alert: FlashgateBeacon
        expr: max(flashgate_alerts{kind="beacon"}) > 0
        labels: { severity: critical }
        annotations: { summary: A draw waits for its beacon. }
      - alert: FlashgateFailures
        expr: max(flashgate_alerts{kind="failures"}) > 0
        labels: { severity: critical }
        annotations: { summary: Requests or jobs are failing. The console or the log has the cause. }
      - alert: FlashgateClock
        expr: max(flashgate_alerts{kind="clock"}) > 0
        labels: { severity: warning }
        annotations: { summary: A machine's clock has stepped. }
      - alert: FlashgateUntrustedProxy
        expr: max(flashgate_alerts{kind="untrusted_proxy"}) > 0
        labels: { severity: warning }
        annotations: { summary: Requests come through a proxy that is not in FLASHGATE_TRUSTED_PROXIES. }
      - alert: FlashgateShedding
        expr: flashgate_under_pressure == 1
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} has more requests than it can serve." }
      - alert: FlashgateFaults
        expr: sum(rate(flashgate_requests_total{outcome="internal_error"}[1m])) > 0
        labels: { severity: warning }
        annotations: { summary: Requests are ending in 500. }
