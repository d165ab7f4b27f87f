"""Each service's default ports. They differ, so that seven processes on one machine find each other unaided."""

SERVICES = ("gateway", "story", "graph", "mapping", "layout", "sketch", "render")
MODEL_SERVICES = SERVICES[1:]
GRPC_PORTS = {name: 50051 + number for number, name in enumerate(SERVICES)}
HTTP_PORTS = {name: 8080 + number for number, name in enumerate(SERVICES)}
