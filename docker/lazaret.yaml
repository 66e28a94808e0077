# What every container of compose.yaml reads.
server.address: 0.0.0.0
spring:
  kafka.bootstrap-servers: kafka:9092
  datasource: {url: "jdbc:postgresql://postgres:5432/store", username: lazaret, password: "${DATABASE_PASSWORD}"}
lazaret:
  data-dir: /var/lib/lazaret
  contracts: /etc/lazaret/contracts
  users:
    ops: {roles: [operator], password: "${OPS_PASSWORD}", tokens: ["${OPS_TOKEN}"]}
    approver: {roles: [approver], password: "${APPROVER_PASSWORD}"}
    second: {roles: [approver], password: "${SECOND_PASSWORD}"}
    admin: {roles: [admin], password: "${ADMIN_PASSWORD}"}
    prometheus: {roles: [support], tokens: ["${METRICS_TOKEN}"]}
  sources:
    shop: {url: "jdbc:postgresql://postgres:5432/shop", username: lazaret, password: "${DATABASE_PASSWORD}"}
  targets:
    warehouse: {url: "jdbc:postgresql://postgres:5432/warehouse", username: lazaret, password: "${DATABASE_PASSWORD}"}
