{{- range $service := keys .Values.services | sortAlpha }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "lazaret.name" $ }}-{{ $service }}
  labels: {{- include "lazaret.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "lazaret.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
{{- end }}
