# The whole suite in one container, with Prometheus and Grafana beside it. The tales are in an SQLite file.
# compose.postgres.yaml and compose.gpu.yaml add to this file.
name: taletorium
services:
  taletorium:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        TORCH: cpu
    environment:
      TALETORIUM_SECRET_KEY: ${TALETORIUM_SECRET_KEY:?choose a key of 16 characters or more}
      TALETORIUM_PUBLIC_KEY: ${TALETORIUM_PUBLIC_KEY:-}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:50051:50051
    volumes:
      - tales:/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/readyz')"]
      start_period: 5m
    logging:
      driver: local # rotates
    restart: unless-stopped
    stop_grace_period: 60s
  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - metrics:/prometheus
    restart: unless-stopped
  grafana:
    image: grafana/grafana:12.1.1
    environment:
      # Anyone on this machine may look, and there is no account that could change anything.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /dashboards/taletorium.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./grafana/taletorium.json:/dashboards/taletorium.json:ro
    restart: unless-stopped
volumes:
  tales:
  metrics:
