image:
  repository: registry.example.com/lazaret

existingSecret: lazaret-secrets
masterKeySecret: lazaret-master-key

config:
  spring:
    kafka:
      bootstrap-servers: kafka.example.com:9092
    datasource:
      url: jdbc:postgresql://postgres.example.com:5432/store
      username: lazaret
      password: ${STORE_PASSWORD}
  lazaret:
    users:
      ops: {roles: [operator], password: "${OPS_PASSWORD}", tokens: ["${OPS_TOKEN}"]}
      prometheus: {roles: [support], tokens: ["${METRICS_TOKEN}"]}
    sources:
      shop:
        url: jdbc:postgresql://postgres.example.com:5432/shop
        username: lazaret
        password: ${SHOP_PASSWORD}
    targets:
      warehouse:
        url: jdbc:postgresql://postgres.example.com:5432/warehouse
        username: lazaret
        password: ${WAREHOUSE_PASSWORD}
    archive:
      s3:
        bucket: evidence
        region: eu-central-1
        endpoint: https://s3.example.com
        access-key: ${S3_ACCESS_KEY}
        secret-key: ${S3_SECRET_KEY}

contracts:
  orders.yaml: |
    table: shop.public.orders
    owner: billing
    fields:
      currency: {format: currency, mask: none}

ingress:
  enabled: true
  host: lazaret.example.com
  tlsSecret: lazaret-tls

monitoring:
  enabled: true
