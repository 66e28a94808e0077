{{- range $service := keys .Values.services | sortAlpha }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "lazaret.name" $ }}-{{ $service }}
  labels:
    {{- include "lazaret.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
spec:
  selector:
    {{- include "lazaret.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
