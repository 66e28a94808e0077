{{- $name := include "lazaret.name" . }}
{{- if .Values.monitoring.enabled }}
{{- $labels := merge (include "lazaret.labels" . | fromYaml) .Values.monitoring.labels }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "lazaret.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.monitoring.interval }}
      authorization:
        credentials: {name: {{ quote .Values.existingSecret }}, key: {{ quote .Values.monitoring.tokenKey }}}
      relabelings:
        # The rules and the dashboard take one job for one installation.
        - {targetLabel: job, replacement: "{{ .Release.Namespace }}/{{ $name }}"}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec: {{- .Files.Get "files/rules.yaml" | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels:
    {{- include "lazaret.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  lazaret.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
