apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "lazaret.name" . }}
  labels: {{- include "lazaret.labels" . | nindent 4 }}
data:
  lazaret.yaml: |
    {{- include "lazaret.config" . | nindent 4 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "lazaret.name" . }}-contracts
  labels: {{- include "lazaret.labels" . | nindent 4 }}
data: {{- toYaml .Values.contracts | nindent 2 }}
