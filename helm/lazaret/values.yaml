# ../example-values.yaml is a whole installation, and docs/deployment.md explains it.

image:
  # Where you have pushed the image that docker/Dockerfile builds.
  repository: ""
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Lazaret's configuration file. It must name a Kafka and a store. It goes into a ConfigMap, so write each secret as ${NAME}.
config: {}

# Contracts by file name, such as orders.yaml, each as text. A change needs no restart.
contracts: {}

# A Secret of yours. Each of its keys becomes a variable that config can use.
existingSecret: ""

# A Secret of yours whose key master.key wraps the data keys. It must not be the one above.
masterKeySecret: ""

# The data folder, with the wrapped keys and uploaded files. Every pod mounts it, so it must be ReadWriteMany.
persistence:
  existingClaim: ""
  storageClass: ""
  size: 20Gi

# Leave half of a pod's memory to what the JVM and Kafka's clients keep outside the heap.
services:
  capture:
    replicas: 2
    javaOptions: -Xms256m -Xmx1g
    resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {memory: 2Gi}}
  validation:
    replicas: 2
    javaOptions: -Xms256m -Xmx1g
    resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {memory: 2Gi}}
  sink:
    replicas: 2
    javaOptions: -Xms256m -Xmx1g
    resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {memory: 2Gi}}
  replay:
    replicas: 2
    javaOptions: -Xms256m -Xmx1g
    resources: {requests: {cpu: 250m, memory: 2Gi}, limits: {memory: 2Gi}}
  api:
    replicas: 2
    javaOptions: -Xms128m -Xmx512m
    resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {memory: 1Gi}}
  # A session lives in one pod. More than one needs an ingress that keeps each browser on the same pod.
  ui:
    replicas: 1
    javaOptions: -Xms128m -Xmx512m
    resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {memory: 1Gi}}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  # Otherwise every start would open the keys to the group.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

serviceAccount:
  # Such as the role that may use the archive's bucket.
  annotations: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []

# For trust stores and client certificates.
extraVolumes: []
extraVolumeMounts: []

# /api and /v3 go to the API, and the rest to the pages.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

# These need the Prometheus Operator, and the dashboard needs Grafana's sidecar.
monitoring:
  enabled: false
  # The key in existingSecret of a support user's token.
  tokenKey: METRICS_TOKEN
  interval: 15s
  # Those that your Prometheus selects monitors and rules by.
  labels: {}
