scrape_configs:
  - job_name: taletorium
    scrape_interval: 15s
    static_configs:
      - targets: [taletorium:8080]
