"""A typed client for a Taletorium gateway. It retries safely and resumes streams; see docs/clients.md."""

from taletorium.client.aio import AsyncClient, AsyncTale
from taletorium.client.blocking import Client, Tale
from taletorium.client.retries import TaleError
from taletorium.v1.page_pb2 import Box, CastMember, Page, PenStroke
from taletorium.v1.tale_pb2 import TaleEvent

__all__ = [
    "AsyncClient",
    "AsyncTale",
    "Box",
    "CastMember",
    "Client",
    "Page",
    "PenStroke",
    "Tale",
    "TaleError",
    "TaleEvent",
]
