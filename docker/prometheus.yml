global:
  scrape_interval: 15s
rule_files: [rules.yaml]
scrape_configs:
  - job_name: lazaret
    metrics_path: /actuator/prometheus
    authorization: {credentials_file: /tmp/token}
    static_configs:
      - targets: ["capture:8080", "validation:8080", "sink:8080", "replay:8080", "api:8080", "ui:8080"]
