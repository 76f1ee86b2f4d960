# promtool test rules docker/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]

tests:
  - name: a healthy deployment, and an idle one, raise nothing
    interval: 1m
    input_series:
      - { series: 'up{job="wadi", instance="a"}', values: 1x30 }
      - { series: 'wadi_published_total{outcome="stored"}', values: 0+600x15 9000x15 }
      - { series: 'wadi_published_total{outcome="conflict"}', values: 0+600x15 9000x15 }
      - { series: 'wadi_published_total{outcome="failed"}', values: 0x30 }
      - { series: 'wadi_consumer_dead_letters_total{consumer="c"}', values: 7x30 }
      - { series: nats_survey_surveyed_count, values: 3x30 }
      - { series: nats_survey_expected_count, values: 3x30 }
    promql_expr_test:
      - { expr: "count_over_time(ALERTS[30m])", eval_time: 30m, exp_samples: [] }

  - name: an outage raises its alerts
    interval: 1m
    input_series:
      - { series: 'up{job="wadi", instance="a"}', values: 0x20 }
      - { series: 'wadi_published_total{outcome="stored"}', values: 0+600x20 }
      - { series: 'wadi_published_total{outcome="failed"}', values: 0+60x20 }
      - { series: 'wadi_append_seconds_bucket{le="0.5"}', values: 0+90x20 }
      - { series: 'wadi_append_seconds_bucket{le="2.5"}', values: 0+100x20 }
      - { series: 'wadi_append_seconds_bucket{le="+Inf"}', values: 0+100x20 }
      - { series: wadi_feed_lag, values: 20000x20 }
      - { series: wadi_gaps_total, values: 0x20 }
      - { series: wadi_resets_total, values: 0+1x20 }
      - { series: 'wadi_consumer_lag{consumer="c"}', values: 20000x20 }
      - { series: 'wadi_consumer_dead_letters_total{consumer="c"}', values: 0+1x20 }
      - { series: 'wadi_route_file_broken{file="f"}', values: 1x20 }
      - { series: wadi_bus_up, values: 0x20 }
      - { series: 'process_files_open_files{job="wadi"}', values: 90x20 }
      - { series: 'process_files_max_files{job="wadi"}', values: 100x20 }
      - { series: nats_survey_surveyed_count, values: 2x20 }
      - { series: nats_survey_expected_count, values: 3x20 }
      - { series: nats_server_total_message_bytes, values: 90x20 }
      - { series: nats_server_max_storage, values: 100x20 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertstate="firing"})', eval_time: 20m, exp_samples: [{ labels: "{}", value: 13 }] }
