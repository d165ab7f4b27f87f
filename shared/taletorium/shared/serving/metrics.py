"""The Prometheus metrics of every service. Labels never hold a user's words."""

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

CALLS = Counter("taletorium_calls", "Finished calls", ["service", "method", "code"])
CALL_SECONDS = Histogram("taletorium_call_seconds", "How long calls take", ["service", "method"], buckets=SECONDS)
QUEUE_DEPTH = Gauge("taletorium_queue_depth", "Jobs that wait for the model thread", ["queue"])
BATCH_SIZE = Histogram("taletorium_batch_size", "Jobs in a batch", ["queue"], buckets=(1, 2, 4, 8, 16, 32, 64))
BATCH_SECONDS = Histogram("taletorium_batch_seconds", "How long a batch runs", ["queue"], buckets=SECONDS)
STAGE_SECONDS = Histogram("taletorium_stage_seconds", "The gateway's wait for a model", ["stage"], buckets=SECONDS)
