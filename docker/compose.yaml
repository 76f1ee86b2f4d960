# Two gateways behind a proxy, on a NATS cluster and Redis, with monitoring. See docs/deployment.md.
# The secrets come from .env beside this file, which ./make-secrets fills.

x-nats: &nats
  image: nats:2.10.27-alpine
  command: [-c, /etc/nats/nats.conf]
  restart: unless-stopped
  healthcheck:
    test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"]
    interval: 5s
    start_period: 60s

# nats-server parses a variable's value. The inner quotes keep one that starts with a digit a string.
x-nats-secrets: &nats-secrets
  WADI_PASSWORD: '"${NATS_WADI_PASSWORD:?see make-secrets}"'
  SYSTEM_PASSWORD: '"${NATS_SYSTEM_PASSWORD:?see make-secrets}"'
  ROUTE_PASSWORD: '"${NATS_ROUTE_PASSWORD:?see make-secrets}"'
  ROUTES: >-
    ["nats://route:${NATS_ROUTE_PASSWORD:?see make-secrets}@nats-1:6222",
    "nats://route:${NATS_ROUTE_PASSWORD:?see make-secrets}@nats-2:6222",
    "nats://route:${NATS_ROUTE_PASSWORD:?see make-secrets}@nats-3:6222"]

x-gateway: &gateway
  build: { context: .., dockerfile: docker/Dockerfile }
  environment:
    WADI_AUTH_SECRET: ${WADI_AUTH_SECRET:?see make-secrets}
    WADI_NATS_URL: nats://nats-1:4222,nats://nats-2:4222,nats://nats-3:4222
    WADI_NATS_USER: wadi
    WADI_NATS_PASSWORD: ${NATS_WADI_PASSWORD:?see make-secrets}
    WADI_NATS_REPLICAS: "3"
    WADI_REDIS_URL: redis://redis:6379
    WADI_REDIS_PASSWORD: ${REDIS_PASSWORD:?see make-secrets}
  depends_on:
    nats-1: { condition: service_healthy }
    nats-2: { condition: service_healthy }
    nats-3: { condition: service_healthy }
    redis: { condition: service_started }
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 2g
  ulimits: { nofile: 65536 }
  # A gateway takes up to 25 seconds to finish what is in flight.
  stop_grace_period: 35s
  restart: unless-stopped

# -jsz=all would add series for every subscriber's short-lived consumer, named after its tenant.
x-exporter: &exporter
  image: natsio/prometheus-nats-exporter:0.17.3
  restart: unless-stopped

services:
  nats-1:
    <<: *nats
    environment: { <<: *nats-secrets, SERVER_NAME: nats-1 }
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-1:/data"]
  nats-2:
    <<: *nats
    environment: { <<: *nats-secrets, SERVER_NAME: nats-2 }
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-2:/data"]
  nats-3:
    <<: *nats
    environment: { <<: *nats-secrets, SERVER_NAME: nats-3 }
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-3:/data"]

  redis:
    image: redis:7.4-alpine
    # It carries only transient events, so it keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see make-secrets}"]
    restart: unless-stopped

  gateway-1: *gateway
  gateway-2: *gateway

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    ports: ["127.0.0.1:8080:8080"]
    ulimits: { nofile: 65536 }
    depends_on:
      gateway-1: { condition: service_healthy }
      gateway-2: { condition: service_healthy }
    restart: unless-stopped

  exporter-1:
    <<: *exporter
    command: [-port=7777, -prefix=nats, -varz, -jsz=streams, "http://nats-1:8222"]
  exporter-2:
    <<: *exporter
    command: [-port=7777, -prefix=nats, -varz, -jsz=streams, "http://nats-2:8222"]
  exporter-3:
    <<: *exporter
    command: [-port=7777, -prefix=nats, -varz, -jsz=streams, "http://nats-3:8222"]

  surveyor:
    image: natsio/nats-surveyor:0.5.4
    command: ["--servers=nats://nats-1:4222,nats://nats-2:4222,nats://nats-3:4222", --count=3, --port=7777, --user=system]
    environment:
      NATS_SURVEYOR_PASSWORD: ${NATS_SYSTEM_PASSWORD:?see make-secrets}
    depends_on:
      nats-1: { condition: service_healthy }
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.3
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.6.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?see make-secrets}
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/wadi.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/wadi.yaml:ro
      - ./grafana/wadi.json:/etc/grafana/dashboards/wadi.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  nats-1: {}
  nats-2: {}
  nats-3: {}
  prometheus: {}
  grafana: {}
