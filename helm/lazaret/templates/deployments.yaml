{{- $name := include "lazaret.name" . }}
{{- range $service, $settings := .Values.services }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-{{ $service }}
  labels:
    {{- include "lazaret.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
spec:
  replicas: {{ $settings.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "lazaret.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
  template:
    metadata:
      labels:
        {{- include "lazaret.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $service }}
      annotations:
        # The file is read only at the start.
        checksum/config: {{ include "lazaret.config" $ | sha256sum | quote }}
        {{- with $.Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: false
      # Their variables, such as LAZARET_API_PORT, would look like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: {{- toYaml $.Values.podSecurityContext | nindent 8 }}
      imagePullSecrets: {{- toYaml $.Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml $.Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $.Values.tolerations | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "lazaret.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $service }}
      containers:
        - name: {{ $service }}
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [run, /etc/lazaret/config/lazaret.yaml, --only, {{ $service }}]
          envFrom:
            - secretRef: {name: {{ $.Values.existingSecret | quote }}}
          env:
            - {name: JAVA_OPTS, value: {{ $settings.javaOptions | quote }}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Gives the ingress time to stop sending requests here.
            preStop:
              exec: {command: [sleep, "5"]}
          resources: {{- toYaml $settings.resources | nindent 12 }}
          securityContext: {{- toYaml $.Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/lazaret/config, readOnly: true}
            - {name: contracts, mountPath: /etc/lazaret/contracts, readOnly: true}
            - {name: master-key, mountPath: /etc/lazaret/master, readOnly: true}
            - {name: data, mountPath: /var/lib/lazaret}
            - {name: tmp, mountPath: /tmp}
            {{- with $.Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        - name: contracts
          configMap: {name: {{ $name }}-contracts}
        - name: master-key
          secret: {secretName: {{ $.Values.masterKeySecret | quote }}, defaultMode: 0440}
        - name: data
          persistentVolumeClaim: {claimName: {{ $.Values.persistence.existingClaim | default $name | quote }}}
        - name: tmp
          emptyDir: {}
        {{- with $.Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
