"""The Prometheus metrics of every service. Each label takes one of a few values, and never a user's words."""

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

CALLS = Counter("taletorium_calls", "Finished calls", ["service", "method", "code"])
CALL_SECONDS = Histogram("taletorium_call_seconds", "How long calls take", ["service", "method"], buckets=SECONDS)
CALLS_IN_HAND = Gauge("taletorium_calls_in_hand", "Calls begun and not finished", ["service", "method"])

QUEUE_DEPTH = Gauge("taletorium_queue_depth", "Jobs that wait for the model thread", ["queue"])
BATCH_SIZE = Histogram("taletorium_batch_size", "Jobs in a batch", ["queue"], buckets=(1, 2, 4, 8, 16, 32, 64))
BATCH_SECONDS = Histogram("taletorium_batch_seconds", "How long a batch runs", ["queue"], buckets=SECONDS)
GPU_MEMORY = Gauge("taletorium_gpu_memory_bytes", "The GPU memory that this process's models hold", ["kind"])

STAGE_CALLS = Counter("taletorium_stage_calls", "The gateway's finished calls to a model", ["stage", "code"])
STAGE_SECONDS = Histogram("taletorium_stage_seconds", "The gateway's wait for a model", ["stage"], buckets=SECONDS)
FIRST_SENTENCE_SECONDS = Histogram(
    "taletorium_first_sentence_seconds", "The gateway's wait for a page's first sentence", buckets=SECONDS
)
