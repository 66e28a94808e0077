# Each service in a container of its own, around the demo's shop. Run ./new-secrets once, then: docker compose up --build
x-lazaret: &lazaret
  image: lazaret:local
  restart: unless-stopped
  stop_grace_period: 60s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # The compression libraries unpack their native code there.
  tmpfs: ["/tmp:exec,mode=1777"]
  environment:
    JAVA_OPTS: -Xms64m -Xmx512m
    DATABASE_PASSWORD: ${DATABASE_PASSWORD:?Run ./new-secrets first}
    OPS_PASSWORD: ${OPS_PASSWORD}
    OPS_TOKEN: ${OPS_TOKEN}
    APPROVER_PASSWORD: ${APPROVER_PASSWORD}
    SECOND_PASSWORD: ${SECOND_PASSWORD}
    ADMIN_PASSWORD: ${ADMIN_PASSWORD}
    METRICS_TOKEN: ${METRICS_TOKEN}
  volumes:
    - data:/var/lib/lazaret
    - ./lazaret.yaml:/etc/lazaret/lazaret.yaml:ro
    - ./contracts:/etc/lazaret/contracts:ro
  healthcheck:
    test: [CMD, wget, --quiet, --output-document=-, "http://127.0.0.1:8080/actuator/health/readiness"]
    interval: 10s
    start_period: 3m
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}

x-after-capture: &after-capture
  <<: *lazaret
  # It builds the image, and as the first to start it makes the keys and the store's tables.
  depends_on:
    capture: {condition: service_healthy}

services:
  capture:
    <<: *lazaret
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [run, /etc/lazaret/lazaret.yaml, --only, capture]
  validation:
    <<: *after-capture
    command: [run, /etc/lazaret/lazaret.yaml, --only, validation]
  sink:
    <<: *after-capture
    command: [run, /etc/lazaret/lazaret.yaml, --only, sink]
  replay:
    <<: *after-capture
    command: [run, /etc/lazaret/lazaret.yaml, --only, replay]
  api:
    <<: *after-capture
    command: [run, /etc/lazaret/lazaret.yaml, --only, api]
    ports: ["127.0.0.1:8081:8080"]
  ui:
    <<: *after-capture
    command: [run, /etc/lazaret/lazaret.yaml, --only, ui]
    ports: ["127.0.0.1:8080:8080"]

  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # A lone broker has no replica to fall back on.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9092"]
      interval: 5s
      retries: 30

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, wal_level=logical, -c, max_connections=200, -c, max_slot_wal_keep_size=8GB]
    environment:
      POSTGRES_USER: lazaret
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
      POSTGRES_DB: shop
    volumes:
      - postgres:/var/lib/postgresql/data
      - ../standalone/src/main/resources/demo/shop.sql:/docker-entrypoint-initdb.d/1-shop.sql:ro
      - ./databases.sql:/docker-entrypoint-initdb.d/2-databases.sql:ro
    healthcheck:
      # Over TCP, which opens only after those scripts have run.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lazaret, --dbname=shop]
      interval: 5s
      retries: 30

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    # Its configuration takes a token from a file, and not from a variable.
    entrypoint: [sh, -c, 'printf %s "$$METRICS_TOKEN" >/tmp/token && exec prometheus --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/prometheus']
    environment:
      METRICS_TOKEN: ${METRICS_TOKEN}
    volumes:
      - prometheus:/prometheus
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../helm/lazaret/files/rules.yaml:/etc/prometheus/rules.yaml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/lazaret.yaml:ro
      - ../helm/lazaret/files/dashboard.json:/etc/grafana/dashboards/lazaret.json:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  data:
  kafka:
  postgres:
  prometheus:
