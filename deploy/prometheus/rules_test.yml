# promtool test rules deploy/prometheus/rules_test.yml
# Each test lists every alert that fires, so it also shows that the others stay quiet.
rule_files: [rules.yml]
tests:
  - name: a healthy day, with callers' own mistakes, a deployment and a few refusals
    interval: 1m
    input_series:
      - &up {series: 'up{job="taletorium", instance="a"}', values: 1x40}
      - {series: 'up{job="taletorium", instance="b"}', values: 1x26 0 0 0 1x10}
      - {series: 'process_start_time_seconds{job="taletorium", instance="b"}', values: 1x26 1800x13}
      - &calls {series: 'taletorium_calls_total{service="TaleService", method="GetTale", code="OK"}', values: 0+100x40}
      - {series: 'taletorium_calls_total{service="TaleService", method="GetTale", code="NOT_FOUND"}', values: 0+50x40}
      - {series: 'taletorium_calls_total{service="TaleService", method="GetTale", code="INTERNAL"}', values: 0+1x40}
      - {series: 'taletorium_calls_total{service="TaleService", method="WatchTale", code="UNAVAILABLE"}', values: 0+50x40}
      - &pages {series: 'taletorium_calls_total{service="StoryService", method="WritePage", code="OK"}', values: 0+20x40}
      - {series: 'taletorium_writer_fallbacks_total{reason="checks"}', values: 0+2x40}
      - {series: 'taletorium_stage_calls_total{stage="graph", code="OK"}', values: 0+20x40}
      - {series: 'taletorium_stage_calls_total{stage="graph", code="UNAVAILABLE"}', values: 0+1x40}
      - {series: taletorium_database_failures_total, values: 0x28 3x11}
      - {series: 'taletorium_turned_away_total{reason="busy"}', values: 0+1x40}
      - {series: 'taletorium_queue_depth{queue="story"}', values: 2x28 90 2x10}
      - {series: 'taletorium_first_sentence_seconds_bucket{le="1"}', values: 0+20x40}
      - {series: 'taletorium_first_sentence_seconds_bucket{le="+Inf"}', values: 0+20x40}
      - {series: taletorium_screen_refusals_total, values: 0+2x40}
    promql_expr_test:
      - &firing {expr: 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 30m, exp_samples: []}

  - name: nothing is scraped
    interval: 1m
    promql_expr_test:
      - {<<: *firing, exp_samples: [{labels: '{alertname="TaletoriumProcessDown"}', value: 1}]}

  - name: a process crashes again and again, and then stays down
    interval: 1m
    input_series:
      - *up
      - {series: 'up{job="taletorium", instance="b"}', values: 1x20 0x20}
      - {series: 'process_start_time_seconds{job="taletorium", instance="b"}', values: 1x5 300x5 600x5 900x2}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="TaletoriumProcessDown"}', value: 1}
          - {labels: '{alertname="TaletoriumRestarting"}', value: 1}

  - name: render is away, and the other stages work
    interval: 1m
    input_series:
      - *up
      - {series: 'taletorium_stage_calls_total{stage="graph", code="OK"}', values: 0+900x40}
      - {series: 'taletorium_stage_calls_total{stage="render", code="UNAVAILABLE"}', values: 0+5x40}
    promql_expr_test:
      - {<<: *firing, exp_samples: [{labels: '{alertname="TaletoriumStageFailing"}', value: 1}]}
    alert_rule_test:
      - alertname: TaletoriumStageFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, stage: render}
            exp_annotations: {summary: Over a quarter of the calls for the render stage fail}

  - name: the database is lost
    interval: 1m
    input_series:
      - *up
      - *calls
      - {series: 'taletorium_calls_total{service="TaleService", method="GetTale", code="UNAVAILABLE"}', values: 0+10x40}
      - {series: taletorium_database_failures_total, values: 0+10x40}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="TaletoriumCallsFailing"}', value: 1}
          - {labels: '{alertname="TaletoriumDatabaseFailing"}', value: 1}

  - name: too many children at once
    interval: 1m
    input_series:
      - *up
      - {series: 'taletorium_turned_away_total{reason="busy"}', values: 0+60x40}
      - {series: 'taletorium_queue_depth{queue="story"}', values: 30x40}
      - {series: 'taletorium_first_sentence_seconds_bucket{le="5"}', values: 0+10x40}
      - {series: 'taletorium_first_sentence_seconds_bucket{le="10"}', values: 0+20x40}
      - {series: 'taletorium_first_sentence_seconds_bucket{le="+Inf"}', values: 0+20x40}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="TaletoriumTurningAway"}', value: 1}
          - {labels: '{alertname="TaletoriumQueueBacklog"}', value: 1}
          - {labels: '{alertname="TaletoriumSlowFirstSentence"}', value: 1}

  - name: the large writer is away
    interval: 1m
    input_series:
      - *up
      - *pages
      - {series: 'taletorium_writer_fallbacks_total{reason="server"}', values: 0+20x40}
    promql_expr_test:
      - {<<: *firing, exp_samples: [{labels: '{alertname="TaletoriumWriterFallingBack"}', value: 1}]}

  - name: someone tries the screen
    interval: 1m
    input_series:
      - *up
      - {series: taletorium_screen_refusals_total, values: 0+20x40}
    promql_expr_test:
      - {<<: *firing, exp_samples: [{labels: '{alertname="TaletoriumScreenRefusingOften"}', value: 1}]}
