# Made by deploy/prometheus/wrap-rules.sh. Edit rules.yml there, not this file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: taletorium
spec:
  # docs/monitoring.md says what to do about each alert.
  groups:
    - name: taletorium
      rules:
        - alert: TaletoriumProcessDown
          expr: up{job="taletorium"} == 0 or absent(up{job="taletorium"})
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A Taletorium process does not answer Prometheus
        - alert: TaletoriumRestarting
          expr: changes(process_start_time_seconds{job="taletorium"}[30m]) > 2
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.instance }} keeps restarting"
        - alert: TaletoriumCallsFailing
          expr: |-
            sum(rate(taletorium_calls_total{service="TaleService", method!="WatchTale", code=~"UNKNOWN|DEADLINE_EXCEEDED|INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m]))
              / sum(rate(taletorium_calls_total{service="TaleService", method!="WatchTale"}[5m])) > 0.05
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: Over 5% of calls fail through no fault of the caller
        - alert: TaletoriumStageFailing
          expr: |-
            sum by (stage) (rate(taletorium_stage_calls_total{code=~"UNKNOWN|DEADLINE_EXCEEDED|INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m]))
              / sum by (stage) (rate(taletorium_stage_calls_total[5m])) > 0.25
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: Over a quarter of the calls for the {{ $labels.stage }} stage fail
        - alert: TaletoriumDatabaseFailing
          expr: sum(rate(taletorium_database_failures_total[2m])) > 0
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: The gateway cannot use its database
        - alert: TaletoriumTurningAway
          expr: sum by (reason) (rate(taletorium_turned_away_total[5m])) > 0.2
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Calls are being turned away ({{ $labels.reason }})
        - alert: TaletoriumQueueBacklog
          expr: max by (queue) (avg_over_time(taletorium_queue_depth[2m])) > 16
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Jobs pile up in the {{ $labels.queue }} queue
        - alert: TaletoriumSlowFirstSentence
          expr: histogram_quantile(0.95, sum by (le) (rate(taletorium_first_sentence_seconds_bucket[5m]))) > 5
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: One page in twenty takes over 5 seconds to begin
        - alert: TaletoriumWriterFallingBack
          expr: |-
            sum by (reason) (rate(taletorium_writer_fallbacks_total[10m]))
              / scalar(sum(rate(taletorium_calls_total{method="WritePage"}[10m]))) > 0.25
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The embedded writer stands in for the large one ({{ $labels.reason }})
        - alert: TaletoriumScreenRefusingOften
          expr: sum(increase(taletorium_screen_refusals_total[15m])) > 100
          labels:
            severity: info
          annotations:
            summary: The screen has stopped over 100 texts in 15 minutes
