global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: wadi
    metrics_path: /observe/metrics
    static_configs:
      - targets: ["gateway-1:8081", "gateway-2:8081"]
  - job_name: nats
    static_configs:
      - targets: ["exporter-1:7777", "exporter-2:7777", "exporter-3:7777"]
  - job_name: surveyor
    static_configs:
      - targets: ["surveyor:7777"]
