# Prometheus rules. Each alert has an entry under its name in docs/runbook.md. One job is one installation.
groups:
  - name: lazaret
    rules:
      - record: job_source:lazaret_valid_rate:ratio15m
        expr: |
          (
            sum by (job, source) (rate(lazaret_records_total{sync="false", outcome="passed"}[15m]))
              or 0 * sum by (job, source) (rate(lazaret_records_total{sync="false"}[15m]))
          ) / sum by (job, source) (rate(lazaret_records_total{sync="false", outcome=~"passed|held|dropped"}[15m]))

      - alert: LazaretNotMonitoring
        expr: count by (job) (up{job=~".*lazaret.*"}) unless on (job) lazaret_monitor_up
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No process of {{ $labels.job }} can read the store, or none runs.

      - alert: LazaretProcessDown
        expr: up{job=~".*lazaret.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: LazaretAlert
        expr: max by (job, source, kind, severity) (lazaret_alerts{acknowledged="false"}) > 0
        annotations:
          summary: "{{ $labels.source }} has an open alert of the kind {{ $labels.kind }}."

      - alert: LazaretWebhookFailing
        expr: max by (job) (lazaret_webhook_waiting_notices) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The webhook does not take Lazaret's notices.

      - alert: LazaretWalBudgetNear
        expr: min by (job, source) (lazaret_wal_time_to_budget_seconds) < 2 * 3600
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The WAL that {{ $labels.source }} retains reaches its budget within two hours.

      - alert: LazaretValidRateLow
        expr: |
          job_source:lazaret_valid_rate:ratio15m < 0.95
            and sum by (job, source) (increase(lazaret_records_total{sync="false"}[15m])) >= 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Only {{ $value | humanizePercentage }} of the records of {{ $labels.source }} pass.

      - alert: LazaretTargetRefusing
        expr: sum by (job, source, target) (increase(lazaret_target_records_total{outcome="refused"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target }} refuses records of {{ $labels.source }}."

      - alert: LazaretReplaysFailing
        expr: |
          max by (job) (lazaret_replay_records{ending="failed"})
            / sum by (job) (max by (job, ending) (lazaret_replay_records{ending=~"failed|replayed|superseded"})) > 0.1
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last day's replayed records are back in quarantine."

      - alert: LazaretNotReconciled
        expr: min by (job, source) (lazaret_reconciliation_age_seconds) > 3 * 86400
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.source }} has had no verdict for three days."
