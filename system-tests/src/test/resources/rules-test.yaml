# For "promtool test rules". Each rule fires for the installation that is ill, and not for the one that is well.
rule_files: [../../../../helm/lazaret/files/rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="lazaret", instance="a"}', values: 1x30}
      - {series: 'lazaret_monitor_up{job="lazaret", instance="a"}', values: 1x30}
      - {series: 'up{job="lazaret-dead", instance="b"}', values: 0x30}
      - {series: 'up{job="other", instance="c"}', values: 0x30}
      - {series: 'lazaret_alerts{job="lazaret", source="ill", kind="SOURCE_HALTED", severity="critical", acknowledged="false"}', values: 1x30}
      - {series: 'lazaret_alerts{job="lazaret", source="well", kind="TABLES_REFUSED", severity="warning", acknowledged="true"}', values: 1x30}
      - {series: 'lazaret_webhook_waiting_notices{job="lazaret"}', values: 2x30}
      - {series: 'lazaret_wal_time_to_budget_seconds{job="lazaret", source="ill"}', values: 3600x30}
      - {series: 'lazaret_wal_time_to_budget_seconds{job="lazaret", source="well"}', values: 90000x30}
      - {series: 'lazaret_records_total{job="lazaret", source="ill", sync="false", outcome="held"}', values: 0+100x30}
      - {series: 'lazaret_records_total{job="lazaret", source="well", sync="false", outcome="passed"}', values: 0+100x30}
      - {series: 'lazaret_records_total{job="lazaret", source="well", sync="false", outcome="held"}', values: 0+1x30}
      - {series: 'lazaret_target_records_total{job="lazaret", source="ill", target="dw", outcome="refused"}', values: 0+1x30}
      - {series: 'lazaret_target_records_total{job="lazaret", source="well", target="dw", outcome="refused"}', values: 5x30}
      - {series: 'lazaret_replay_records{job="lazaret", ending="failed"}', values: 1x30}
      - {series: 'lazaret_replay_records{job="lazaret", ending="replayed"}', values: 3x30}
      - {series: 'lazaret_reconciliation_age_seconds{job="lazaret", source="ill"}', values: 300000x30}
      - {series: 'lazaret_reconciliation_age_seconds{job="lazaret", source="well"}', values: 80000x30}
    promql_expr_test:
      - expr: count by (alertname, job, source, severity) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {value: 1, labels: '{alertname="LazaretNotMonitoring", job="lazaret-dead", severity="critical"}'}
          - {value: 1, labels: '{alertname="LazaretProcessDown", job="lazaret-dead", severity="warning"}'}
          - {value: 1, labels: '{alertname="LazaretAlert", job="lazaret", source="ill", severity="critical"}'}
          - {value: 1, labels: '{alertname="LazaretWebhookFailing", job="lazaret", severity="warning"}'}
          - {value: 1, labels: '{alertname="LazaretWalBudgetNear", job="lazaret", source="ill", severity="critical"}'}
          - {value: 1, labels: '{alertname="LazaretValidRateLow", job="lazaret", source="ill", severity="warning"}'}
          - {value: 1, labels: '{alertname="LazaretTargetRefusing", job="lazaret", source="ill", severity="warning"}'}
          - {value: 1, labels: '{alertname="LazaretReplaysFailing", job="lazaret", severity="warning"}'}
          - {value: 1, labels: '{alertname="LazaretNotReconciled", job="lazaret", source="ill", severity="warning"}'}
