apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "lazaret.name" . }}
  labels: {{- include "lazaret.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
