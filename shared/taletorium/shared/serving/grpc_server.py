"""Serves services as gRPC, with standard health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from taletorium.shared.errors import Refusal
from taletorium.shared.serving import calls, connections
from taletorium.shared.serving.service import Service, call_headers
from taletorium.shared.serving.tls import Tls

DRAIN_SECONDS = 25
OPTIONS = [
    ("grpc.so_reuseport", 0),  # else a second server silently shares a port that is taken
]
PUBLIC_OPTIONS = {"grpc.keepalive_time_ms": 60_000}  # finds the watchers that vanished without a word

Context = grpc.aio.ServicerContext[Any, Any]


class GrpcServer:
    def __init__(self, services: Sequence[Service], host: str, port: int, tls: Tls | None = None) -> None:
        self.services = services
        largest = ("grpc.max_receive_message_length", max(service.request_bytes for service in services))
        is_public = services[0].descriptor.name == "TaleService"
        further = PUBLIC_OPTIONS if is_public else connections.MODEL_SERVER_OPTIONS
        self._server = grpc.aio.server(options=[*OPTIONS, largest, *further.items()])
        self._health = health.aio.HealthServicer()
        names = [service.descriptor.full_name for service in services]
        for name, service in zip(names, services, strict=True):
            handlers = {method.name: _handler(service, method) for method in service.descriptor.methods}
            # Registered, each method has a queue of its own, so that a flood of one call does not delay the others.
            self._server.add_registered_method_handlers(name, handlers)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server)
        try:
            self.port = self._add_port(f"[{host}]:{port}" if ":" in host else f"{host}:{port}", tls)
        except RuntimeError as error:
            raise Refusal(f"cannot listen for gRPC on {host} port {port}; is it in use?") from error

    @property
    def is_ready(self) -> bool:
        return all(service.is_ready for service in self.services)

    async def listen(self) -> None:
        """Health answers NOT_SERVING from here until `warm_up` is done."""
        await self._report_health()
        await self._server.start()

    async def warm_up(self) -> None:
        for service in self.services:
            await service.start()
            service.is_ready = True
            await self._report_health()

    async def drain(self) -> None:
        """Refuses new calls, and gives those in hand time to finish."""
        for service in self.services:
            service.is_ready = False
        await self._report_health()
        deadline = asyncio.get_running_loop().time() + DRAIN_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await asyncio.gather(*(service.drain() for service in self.services))
        await self._server.stop(max(0, deadline - asyncio.get_running_loop().time()))

    def _add_port(self, address: str, tls: Tls | None) -> int:
        if not tls:
            return self._server.add_insecure_port(address)
        credentials = grpc.ssl_server_credentials([(tls.key.read_bytes(), tls.certificate.read_bytes())])
        return self._server.add_secure_port(address, credentials)

    async def _report_health(self) -> None:
        status = health_pb2.HealthCheckResponse
        readiness = {service.descriptor.full_name: service.is_ready for service in self.services}
        for name, is_ready in (readiness | {"": self.is_ready}).items():
            await self._health.set(name, status.SERVING if is_ready else status.NOT_SERVING)


def _handler(service: Service, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
    def parse(data: bytes) -> Message:
        try:
            return GetMessageClass(method.input_type).FromString(data)
        except DecodeError as error:
            raise Refusal(f"the request is not a valid {method.input_type.name}") from error

    def headers(context: Context) -> dict[str, str]:
        peer = unquote(context.peer()).partition(":")[2]  # after "ipv4:"
        return call_headers(((key, value) for key, value in context.invocation_metadata() or ()), peer)

    async def unary(data: bytes, context: Context) -> bytes:
        try:
            return (await calls.answer(service, method.name, parse(data), headers(context))).SerializeToString()
        except Refusal as refusal:
            await context.abort(grpc.StatusCode[refusal.code.name], str(refusal))

    async def streaming(data: bytes, context: Context) -> AsyncIterator[bytes]:
        try:
            async with aclosing(calls.stream(service, method.name, parse(data), headers(context))) as responses:
                async for response in responses:
                    yield response.SerializeToString()
        except Refusal as refusal:
            await context.abort(grpc.StatusCode[refusal.code.name], str(refusal))

    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming)
    return grpc.unary_unary_rpc_method_handler(unary)
