server.port: <port>
spring:
  kafka: {bootstrap-servers: "<kafka>", properties: <kafka-login>}
  datasource: {url: "<postgresql>store", username: lazaret, password: "<postgresql-password>"}
lazaret:
  users:
    support: {roles: [support], password: "<support>"}
    approver: {roles: [approver], password: "<approver>"}
    second: {roles: [approver], password: "<second>"}
    ops: {roles: [operator], password: "<ops>", tokens: ["<token>"]}
    admin: {roles: [admin], password: "<admin>"}
  sources:
    shop: {url: "<postgresql>shop", username: lazaret, password: "<postgresql-password>"}
  streams:
    checkouts: {topic: checkout-events}
  targets:
    warehouse: {url: "<postgresql>warehouse", username: lazaret, password: "<postgresql-password>"}
