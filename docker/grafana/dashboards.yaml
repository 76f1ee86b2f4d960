apiVersion: 1
providers:
  - name: wadi
    type: file
    options:
      path: /etc/grafana/dashboards
