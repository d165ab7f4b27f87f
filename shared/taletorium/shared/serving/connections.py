"""Both ends of the connections from a gateway to the model services. The two must agree."""

import json

from taletorium.shared import limits

PING_MS = 3_000
SILENCE_MS = 7_000
"""gRPC answers pings on threads of its own, so a busy model never looks silent, and a frozen process or host does."""
CONNECTION_AGE_MS = 20_000
"""A gateway looks a name up again only when a connection closes. This is how it comes to find new replicas."""

SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "healthCheckConfig": {"serviceName": ""},  # a replica that is warming up or draining gets no calls
    "methodConfig": [
        {
            "name": [{}],
            # The model services keep no state, so any replica may take over a call that has not begun to answer.
            "retryPolicy": {
                "maxAttempts": 3,
                "initialBackoff": "0.1s",
                "maxBackoff": "1s",
                "backoffMultiplier": 3,
                "retryableStatusCodes": ["UNAVAILABLE"],
            },
        }
    ],
}

CHANNEL_OPTIONS = [
    ("grpc.service_config", json.dumps(SERVICE_CONFIG)),
    ("grpc.per_rpc_retry_buffer_size", limits.PAINTED_BOOK_BYTES),  # a larger request is never retried
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.min_reconnect_backoff_ms", 3_000),  # despite its name, how long a handshake may take
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.keepalive_time_ms", PING_MS),
    ("grpc.keepalive_timeout_ms", SILENCE_MS),
    ("grpc.http2.ping_timeout_ms", SILENCE_MS),
    ("grpc.http2.max_pings_without_data", 0),
]

MODEL_SERVER_OPTIONS = {
    "grpc.max_connection_age_ms": CONNECTION_AGE_MS,  # calls in hand still finish
    "grpc.http2.max_ping_strikes": 0,  # any number of pings is welcome
}
