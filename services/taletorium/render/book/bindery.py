"""Binds each book in a child process, so that it holds neither the model thread nor the interpreter's lock."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

from taletorium.shared.errors import Code, Refusal
from taletorium.v1.render_pb2 import RenderBookRequest

BOOKS_AT_ONCE, BOOKS_IN_HAND = 2, 64
ONE_THREAD = {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Bindery:
    def __init__(self) -> None:
        self._benches = asyncio.Semaphore(BOOKS_AT_ONCE)
        self._orders = asyncio.Semaphore(BOOKS_IN_HAND)

    async def bind(self, request: RenderBookRequest) -> bytes:
        if self._orders.locked():
            raise Refusal("too many books are being made; try again shortly", Code.RESOURCE_EXHAUSTED)
        async with self._orders, self._benches:
            # -P keeps the working folder's files from being imported.
            command = [sys.executable, "-P", "-m", "taletorium.render.book"]
            binder = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, env=os.environ | ONE_THREAD, start_new_session=True
            )
            try:
                book, _ = await binder.communicate(request.SerializeToString())
            except asyncio.CancelledError:
                with suppress(ProcessLookupError):
                    binder.kill()
                await binder.wait()
                raise
        if binder.returncode:
            raise Refusal(f"binding the book failed with status {binder.returncode}", Code.INTERNAL)
        return book
