# docs/operations.md says what to do about each.
groups:
  - name: wadi
    rules:
      - alert: WadiGatewayDown
        expr: up{job="wadi"} == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: WadiNoGateway
        expr: absent(up{job="wadi"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "No gateway answers." }
      - alert: WadiPublishesFailing
        expr: sum(rate(wadi_published_total{outcome="failed"}[5m])) / sum(rate(wadi_published_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The log fails to store more than 1% of events." }
      - alert: WadiSlowLog
        expr: histogram_quantile(0.99, sum by (le) (rate(wadi_append_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "One publish in a hundred takes more than half a second." }
      - alert: WadiFeedBehind
        expr: wadi_feed_lag > 10000
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Live delivery on {{ $labels.instance }} is behind the log." }
      - alert: WadiSubscribersMissedEvents
        expr: sum(increase(wadi_gaps_total[15m])) + sum(increase(wadi_resets_total[15m])) > 0
        labels: { severity: warning }
        annotations: { summary: "Subscribers asked for events that the log no longer has." }
      - alert: WadiConsumerBehind
        expr: max by (consumer) (wadi_consumer_lag) > 10000
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "The consumer {{ $labels.consumer }} does not keep up." }
      - alert: WadiDeadLetters
        expr: sum by (consumer) (increase(wadi_consumer_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations: { summary: "The consumer {{ $labels.consumer }} gave up on events." }
      - alert: WadiRouteFileBroken
        expr: wadi_route_file_broken == 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.file }} does not load on {{ $labels.instance }}." }
      - alert: WadiBusDown
        expr: wadi_bus_up == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} refuses transient events." }
      - alert: WadiOutOfFiles
        expr: process_files_open_files{job="wadi"} / process_files_max_files{job="wadi"} > 0.8
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} is near its limit of sockets." }
      - alert: NatsServerMissing
        expr: nats_survey_surveyed_count < nats_survey_expected_count or nats_up == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "A NATS server is missing. Publishing stops without a majority." }
      - alert: NatsStorageFilling
        expr: nats_server_total_message_bytes / nats_server_max_storage > 0.8
        for: 10m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.server_name }} has used 80% of its store. A full one refuses publishes." }
