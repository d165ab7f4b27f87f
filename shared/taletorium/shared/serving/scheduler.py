"""One model thread for a process, fed in batches from bounded queues."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import count
from threading import Condition
from typing import Any, Generic, TypeVar

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import faults
from taletorium.shared.serving.metrics import BATCH_SECONDS, BATCH_SIZE, QUEUE_DEPTH

Job = TypeVar("Job")
Result = TypeVar("Result")

AHEAD_HEADER = "x-ahead"
is_ahead: ContextVar[bool] = ContextVar("is_ahead", default=False)
"""Whether this task works on a page that nobody has asked for yet. The header carries that to the model services."""
LULL_SECONDS = 0.03
"""Work for later waits this long after a page's stage. Else it slips in before each next stage, and holds that up."""


class Priority(IntEnum):
    """Lower runs first. A page that is written is finished before the next is begun.

    Paintings come last: a child has the doodles meanwhile, and a class's paintings could fill all the spare time.
    """

    RECOGNIZE = 0
    PAGE = 1
    WRITE = 2
    AHEAD = 3
    PAINT = 4


class Abandoned(Exception):
    """Raised inside a long job, when it gives way, if all its callers have left."""


@dataclass
class Entry(Generic[Job, Result]):
    job: Job
    priority: Priority
    result: Future[Result] = field(default_factory=Future)
    is_wanted: bool = True


class Scheduler:
    """Runs one batch at a time, so that models never fight for the process's cores.

    A batch closes when it is full or when the thread comes free: a lone job never waits for company.
    """

    def __init__(self, queue_limit: int = 256) -> None:
        self.queue_limit = queue_limit
        self.tickets = count()
        self.lock = Condition()
        """Guards every queue's waiting jobs, and is told of each new one."""
        self._lull_at = 0.0
        self._queues: list[Queue[Any, Any]] = []
        self._thread = ThreadPoolExecutor(1, "model")
        self._watchdog = faults.Watchdog()
        self._is_waking = False
        self._in_hand: list[list[Entry[Any, Any]]] = []
        """The batch that runs, after those that gave way to it."""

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
        return await asyncio.wrap_future(self._thread.submit(work))

    def wake(self) -> None:
        if not self._is_waking:  # else a thread that never comes free would pile up these calls
            self._is_waking = True
            self._thread.submit(self._run_all)

    def give_way(self, priority: int | None = None) -> None:
        """Runs all that is more urgent. A long job calls this between its steps, so that a guess never waits for it.

        The priority is by default the job's own, which is lower when it is done ahead.
        """
        if priority is None:
            priority = self._in_hand[-1][0].priority if self._in_hand else min(Priority)
        while queue := self._most_urgent(priority):
            if batch := queue.take_batch():
                self._in_hand.append(batch)
                self._watchdog.step_begins()
                try:
                    queue.answer(batch)
                finally:
                    self._in_hand.pop()
                if queue.priority in (Priority.PAGE, Priority.WRITE):
                    self._lull_at = time.monotonic() + LULL_SECONDS
        if not self._in_hand:
            self._watchdog.rest()
            return
        self._watchdog.step_begins()
        if not any(entry.is_wanted for entry in self._in_hand[-1]):
            raise Abandoned

    def _run_all(self) -> None:
        self._is_waking = False
        self.give_way(max(Priority) + 1)

    def _most_urgent(self, priority: int) -> "Queue[Any, Any] | None":
        def above(least: int) -> list[Queue[Any, Any]]:
            return [queue for queue in self._queues if queue.waiting and queue.priority < least]

        with self.lock:
            if priority >= Priority.AHEAD:
                self.lock.wait_for(lambda: above(Priority.AHEAD), self._lull_at - time.monotonic())
            return min(above(priority), key=lambda queue: (queue.priority, next(iter(queue.waiting))), default=None)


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
        self.waiting: dict[int, Entry[Job, Result]] = {}
        self._scheduler, self._name, self._run_batch, self._batch_size = scheduler, name, run_batch, batch_size
        QUEUE_DEPTH.labels(name).set_function(lambda: len(self.waiting))

    async def submit(self, job: Job) -> Result:
        """Waits for the job's result. A caller that is cancelled takes its job out of the queue."""
        if is_ahead.get() and self.priority < Priority.AHEAD:
            return await self._ahead.submit(job)
        entry: Entry[Job, Result] = Entry(job, self.priority)
        with self._scheduler.lock:
            if len(self.waiting) >= self._scheduler.queue_limit:
                raise Refusal(f"the {self._name} queue is full; try again shortly", Code.RESOURCE_EXHAUSTED)
            ticket = next(self._scheduler.tickets)
            self.waiting[ticket] = entry
            self._scheduler.lock.notify()
        self._scheduler.wake()
        try:
            return await asyncio.wrap_future(entry.result)
        finally:
            entry.is_wanted = False
            with self._scheduler.lock:
                self.waiting.pop(ticket, None)

    @cached_property
    def _ahead(self) -> "Queue[Job, Result]":
        """Its jobs run one at a time, so that all else can come between them."""
        return self._scheduler.queue(f"{self._name}-ahead", self._run_batch, 1, Priority.AHEAD)

    def take_batch(self) -> list[Entry[Job, Result]]:
        with self._scheduler.lock:
            taken = [self.waiting.pop(ticket) for ticket in list(self.waiting)[: self._batch_size]]
        return [entry for entry in taken if entry.result.set_running_or_notify_cancel()]

    def answer(self, batch: list[Entry[Job, Result]]) -> None:
        BATCH_SIZE.labels(self._name).observe(len(batch))
        try:
            with BATCH_SECONDS.labels(self._name).time():
                answers = list(zip(batch, self._run_batch([entry.job for entry in batch]), strict=True))
        except Exception as error:
            faults.end_if_gpu_is_broken(error)
            if len(batch) == 1:
                full = Refusal("the GPU's memory is full; try again shortly", Code.RESOURCE_EXHAUSTED)
                batch[0].result.set_exception(full if faults.is_gpu_full(error) else error)
                return
        else:
            for entry, value in answers:
                entry.result.set_result(value)
            return
        # One caller's bad job must not fail the others'. This is outside `except`, which holds on to the GPU's memory.
        for entry in batch:
            self.answer([entry])
