spring:
  kafka.bootstrap-servers: "%s"
  datasource: {%s}
lazaret:
  name: drill
  topics: {partitions: 3, replicas: 3}
  gates: {defaults: false}
  archive: {segment-age: 2s}
  users:
    ops: {roles: [operator], tokens: [%s]}
    approver: {roles: [approver], tokens: [%s]}
    second: {roles: [approver], tokens: [%s]}
  sources:
    shop: {%s, options: [{table: public.orders, deletes: history}]}
    bank: {%s, atomic: true}
  targets:
    warehouse: {%s}
