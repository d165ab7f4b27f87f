"""Connect's wire format, written out, so that the tests do not lean on the server's own library."""

import json
import struct
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from processes import PATIENCE
from taletorium.v1 import tale_pb2 as api

SERVICE = api.DESCRIPTOR.services_by_name["TaleService"]


@contextmanager
def open_call(server, call, data, headers, codec="json"):
    is_stream = SERVICE.methods_by_name[call].server_streaming
    body = struct.pack(">BI", 0, len(data)) + data if is_stream else data
    content_type = ("content-type", f"application/{'connect+' * is_stream}{codec}")
    with closing(HTTPConnection(server.url.removeprefix("http://"), timeout=PATIENCE)) as connection:
        connection.request("POST", f"/{SERVICE.full_name}/{call}", body, dict([*headers, content_type]))
        with connection.getresponse() as response:
            yield response


def frames(response):
    while head := response.read(5):
        yield response.read(struct.unpack(">BI", head)[1])


def connect(server, call, body, headers):
    """Yields a call's JSON messages. An error is the last, as {"code": ..., "message": ...}."""
    with open_call(server, call, body if isinstance(body, bytes) else json.dumps(body).encode(), headers) as response:
        if not SERVICE.methods_by_name[call].server_streaming:
            yield json.load(response)
            return
        for message in filter(None, map(json.loads, frames(response))):
            yield message.get("error", message)
