# What holds unless the configuration file or the environment says otherwise.
lazaret:
  data-dir: ./data
  contracts: ./contracts

server:
  address: 127.0.0.1
  port: 8080
  shutdown: graceful
  tomcat.threads.min-spare: 2

spring:
  application.name: lazaret
  # The file named on the command line is the only one: an application.yaml in the working folder means nothing.
  config.location: "optional:classpath:/"
  main:
    banner-mode: "off"
    log-startup-info: false
    register-shutdown-hook: false
  lifecycle.timeout-per-shutdown-phase: 15s
  autoconfigure.exclude:
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
  jackson.property-naming-strategy: SNAKE_CASE
  datasource.hikari:
    pool-name: store
    minimum-idle: 2
    maximum-pool-size: 20
    connection-timeout: 10000
    # A plan that was cached while the quarantine was empty would scan all of it in a flood.
    connection-init-sql: set plan_cache_mode = force_custom_plan; set jit = off
    data-source-properties:
      "[ApplicationName]": lazaret
      # The server's detail line quotes the row.
      "[logServerErrorDetail]": false
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none

management:
  endpoints.web.exposure.include: health, prometheus
  # There are more routes than the default of 100.
  metrics.web.server.max-uri-tags: 500
  endpoint.health:
    probes.enabled: true
    show-components: always
    show-details: when-authorized
    # The details name every source, and a role that is limited to some is none of these.
    roles: SUPPORT, APPROVER, OPERATOR, ADMIN
    # A blocked pipeline answers with 200, since this process is sound.
    status.order: down, out-of-service, degraded, up, unknown

logging.register-shutdown-hook: false
