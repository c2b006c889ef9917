# The full cluster on one host. Write the secrets first: see docs/deploying.md.
name: flashgate

x-node: &node
  build: ../..
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    redis: { condition: service_healthy }
    sql: { condition: service_healthy }

x-settings: &settings
  FLASHGATE_DATABASE_URL: mysql://flashgate:${SQL_PASSWORD:?}@sql:3306/flashgate
  FLASHGATE_REDIS_URL: redis://redis:6379
  FLASHGATE_ADMIN_KEY: ${FLASHGATE_ADMIN_KEY:?}
  FLASHGATE_SHOP_KEY: ${FLASHGATE_SHOP_KEY:?}
  FLASHGATE_BUYER_SECRET: ${FLASHGATE_BUYER_SECRET:?}
  FLASHGATE_SECRET: ${FLASHGATE_SECRET:?}
  FLASHGATE_WEBHOOK_URL: ${FLASHGATE_WEBHOOK_URL:-}
  FLASHGATE_WEBHOOK_SECRET: ${FLASHGATE_WEBHOOK_SECRET:-}
  FLASHGATE_ALERT_URL: ${FLASHGATE_ALERT_URL:-}
  FLASHGATE_QUEUE_URL: ${FLASHGATE_QUEUE_URL:-}
  FLASHGATE_EVENTS_URL: ${FLASHGATE_EVENTS_URL:-}
  FLASHGATE_METRICS_KEY: ${FLASHGATE_METRICS_KEY:-}
  FLASHGATE_CORS_ORIGINS: ${FLASHGATE_CORS_ORIGINS:-}
  FLASHGATE_JWKS_URL: ${FLASHGATE_JWKS_URL:-}
  FLASHGATE_JWT_ISSUER: ${FLASHGATE_JWT_ISSUER:-}
  FLASHGATE_JWT_AUDIENCE: ${FLASHGATE_JWT_AUDIENCE:-}
  # The host's nginx arrives through Docker's network, which is in one of these ranges.
  FLASHGATE_TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16

services:
  api-1:
    <<: *node
    environment: { <<: *settings, FLASHGATE_ROLE: api }
    ports: ["127.0.0.1:8081:8080"]
  api-2:
    <<: *node
    environment: { <<: *settings, FLASHGATE_ROLE: api }
    ports: ["127.0.0.1:8082:8080"]
  worker:
    <<: *node
    environment: { <<: *settings, FLASHGATE_ROLE: worker }
    deploy: { replicas: 2 }

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory, 1gb, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s }
  sql:
    image: mariadb:10.11
    restart: unless-stopped
    command: [--innodb-buffer-pool-size=512M]
    environment:
      MARIADB_DATABASE: flashgate
      MARIADB_USER: flashgate
      MARIADB_PASSWORD: ${SQL_PASSWORD:?}
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes: ["sql:/var/lib/mysql"]
    healthcheck: { test: [CMD, healthcheck.sh, --connect, --innodb_initialized], interval: 2s, retries: 60 }

volumes:
  redis:
  sql:
