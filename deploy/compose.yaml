# The whole suite in one container, with Prometheus beside it.
name: taletorium
services:
  taletorium:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      TALETORIUM_SECRET_KEY: ${TALETORIUM_SECRET_KEY:?choose a key of 16 characters or more}
      TALETORIUM_PUBLIC_KEY: ${TALETORIUM_PUBLIC_KEY:-}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:50051:50051
    volumes:
      - tales:/data
    stop_grace_period: 60s
  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
volumes:
  tales:
