{{/* It always holds "lazaret", by which the rules know the job, and leaves room for "-validation" within 63 characters. */}}
{{- define "lazaret.name" -}}
{{- $release := .Release.Name | trunc 44 | trimSuffix "-" -}}
{{- if contains "lazaret" $release }}{{ $release }}{{ else }}{{ $release }}-lazaret{{ end -}}
{{- end }}

{{- define "lazaret.selector" -}}
app.kubernetes.io/name: lazaret
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "lazaret.labels" -}}
{{ include "lazaret.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "lazaret.config" -}}
{{ .Files.Get "files/base.yaml" }}---
{{ toYaml .Values.config }}
{{- end }}
