{{- $name := include "lazaret.name" . }}
{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "lazaret.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote .Values.ingress.host }}]
      secretName: {{ quote .Values.ingress.tlsSecret }}
  {{- end }}
  rules:
    - host: {{ quote .Values.ingress.host }}
      http:
        paths:
          {{- range $path, $service := dict "/api" "api" "/v3" "api" "/" "ui" }}
          - path: {{ $path }}
            pathType: Prefix
            backend:
              service:
                name: {{ $name }}-{{ $service }}
                port: {name: http}
          {{- end }}
{{- end }}
