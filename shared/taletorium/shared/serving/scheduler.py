"""One model thread for a process, fed in batches from bounded queues."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from itertools import count
from typing import Any, Generic, TypeVar

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.metrics import BATCH_SECONDS, BATCH_SIZE, QUEUE_DEPTH

Job = TypeVar("Job")
Result = TypeVar("Result")


class Priority(IntEnum):
    """Lower runs first. A page that is written is finished before the next is begun."""

    RECOGNIZE = 0
    PAGE = 1
    WRITE = 2


class Scheduler:
    """Runs one batch at a time, so that models never fight for the process's cores.

    A batch closes when it is full or when the thread comes free: a lone job never waits for company.
    """

    def __init__(self, queue_limit: int = 256) -> None:
        self.queue_limit = queue_limit
        self.tickets = count()
        self._queues: list[Queue[Any, Any]] = []
        self._thread = ThreadPoolExecutor(1, "model")
        self._worker: asyncio.Task[None] | None = None

    def queue(
        self,
        name: str,
        run_batch: Callable[[list[Job]], Sequence[Result]],
        batch_size: int = 16,
        priority: Priority = Priority.PAGE,
    ) -> "Queue[Job, Result]":
        """A queue whose jobs `run_batch` answers on the model thread, with one result for each."""
        queue = Queue(self, name, run_batch, batch_size, priority)
        self._queues.append(queue)
        return queue

    def single_queue(
        self, name: str, run: Callable[[Job], Result], priority: Priority = Priority.PAGE
    ) -> "Queue[Job, Result]":
        """A queue for work that gains nothing from batching."""
        return self.queue(name, lambda jobs: [run(jobs[0])], 1, priority)

    async def on_model_thread(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def wake(self) -> None:
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while waiting := [queue for queue in self._queues if queue.waiting]:
            await min(waiting, key=lambda queue: (queue.priority, next(iter(queue.waiting)))).run_next_batch()


class Queue(Generic[Job, Result]):
    def __init__(
        self,
        scheduler: Scheduler,
        name: str,
        run_batch: Callable[[list[Job]], Sequence[Result]],
        batch_size: int,
        priority: Priority,
    ) -> None:
        self.priority = priority
        self.waiting: dict[int, tuple[Job, asyncio.Future[Result]]] = {}
        self._scheduler, self._name, self._run_batch, self._batch_size = scheduler, name, run_batch, batch_size
        QUEUE_DEPTH.labels(name).set_function(lambda: len(self.waiting))

    async def submit(self, job: Job) -> Result:
        """Waits for the job's result. A caller that is cancelled takes its job out of the queue."""
        if len(self.waiting) >= self._scheduler.queue_limit:
            raise Refusal(f"the {self._name} queue is full; try again shortly", Code.RESOURCE_EXHAUSTED)
        ticket = next(self._scheduler.tickets)
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.waiting[ticket] = job, result
        self._scheduler.wake()
        try:
            return await result
        finally:
            self.waiting.pop(ticket, None)

    async def run_next_batch(self) -> None:
        batch = [self.waiting.pop(ticket) for ticket in list(self.waiting)[: self._batch_size]]
        BATCH_SIZE.labels(self._name).observe(len(batch))
        with BATCH_SECONDS.labels(self._name).time():
            await self._answer(batch)

    async def _answer(self, batch: list[tuple[Job, asyncio.Future[Result]]]) -> None:
        try:
            values = await self._scheduler.on_model_thread(lambda: self._run_batch([job for job, _ in batch]))
            for (_, result), value in zip(batch, values, strict=True):
                if not result.done():
                    result.set_result(value)
        except Exception as error:
            if len(batch) > 1:  # one caller's bad job must not fail the others'
                for entry in batch:
                    await self._answer([entry])
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
