apiVersion: 1
providers:
  - {name: lazaret, type: file, options: {path: /etc/grafana/dashboards}}
