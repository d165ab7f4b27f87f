import asyncio
import subprocess
import sys
import threading
from contextlib import asynccontextmanager

import pytest

from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving import Priority, Scheduler
from taletorium.shared.serving.scheduler import is_ahead


@asynccontextmanager
async def busy(scheduler):
    """Holds the model thread, so that jobs pile up."""
    started, release = threading.Event(), threading.Event()
    holding = asyncio.create_task(scheduler.single_queue("hold", lambda _: (started.set(), release.wait())).submit(0))
    await asyncio.to_thread(started.wait)
    try:
        yield
    finally:
        release.set()
        await holding


async def waiting(*submissions):
    tasks = [asyncio.create_task(submission) for submission in submissions]
    await asyncio.sleep(0)
    return tasks


async def test_jobs_that_wait_together_run_together_and_the_urgent_first():
    scheduler, batches = Scheduler(), []

    def run(jobs):
        batches.append(jobs)
        return [job * 2 for job in jobs]

    pages, guesses = scheduler.queue("pages", run, batch_size=2), scheduler.queue("guesses", run, 2, Priority.RECOGNIZE)
    async with busy(scheduler):
        tasks = await waiting(pages.submit(1), pages.submit(2), pages.submit(3), guesses.submit(4))
    assert await asyncio.gather(*tasks) == [2, 4, 6, 8]
    assert batches == [[4], [1, 2], [3]]


async def test_a_full_queue_refuses_and_a_cancelled_job_never_runs():
    scheduler, done = Scheduler(queue_limit=2), []
    queue = scheduler.single_queue("jobs", done.append)
    async with busy(scheduler):
        kept, cancelled = await waiting(queue.submit("kept"), queue.submit("cancelled"))
        with pytest.raises(Refusal) as caught:
            await queue.submit("too many")
        cancelled.cancel()
        await asyncio.wait([cancelled])
    await kept
    assert (caught.value.code, done) == (Code.RESOURCE_EXHAUSTED, ["kept"])


async def test_a_bad_job_fails_alone():
    scheduler = Scheduler()
    queue = scheduler.queue("inverses", lambda jobs: [1 / job for job in jobs])
    async with busy(scheduler):
        tasks = await waiting(queue.submit(2), queue.submit(0), queue.submit(4))
    half, error, quarter = await asyncio.gather(*tasks, return_exceptions=True)
    assert (half, type(error), quarter) == (0.5, ZeroDivisionError, 0.25)


async def test_a_long_job_gives_way_to_a_more_urgent_one():
    scheduler, started, guessed = Scheduler(), threading.Event(), []

    def write(_):
        started.set()
        while not guessed:
            scheduler.give_way(Priority.WRITE)
        return "page"

    pages = scheduler.single_queue("pages", write, Priority.WRITE)
    (page,) = await waiting(pages.submit(0))
    await asyncio.to_thread(started.wait)
    await scheduler.single_queue("guesses", guessed.append, Priority.RECOGNIZE).submit("boat")
    assert (await page, guessed) == ("page", ["boat"])


async def test_a_long_job_stops_when_its_caller_leaves():
    scheduler, started = Scheduler(), threading.Event()

    def write_for_ever(_):
        started.set()
        while True:
            scheduler.give_way(Priority.WRITE)

    (page,) = await waiting(scheduler.single_queue("pages", write_for_ever, Priority.WRITE).submit(0))
    await asyncio.to_thread(started.wait)
    page.cancel()
    assert await scheduler.single_queue("paintings", str, Priority.PAINT).submit(1) == "1"


async def test_callers_who_come_and_go_leave_nothing_behind_while_the_model_is_busy():
    scheduler = Scheduler()
    queue = scheduler.single_queue("jobs", str)
    async with busy(scheduler):
        for job in range(100):
            (call,) = await waiting(queue.submit(job))
            call.cancel()
            await asyncio.wait([call])
        assert not queue.waiting
        assert scheduler._thread._work_queue.qsize() <= 1


async def test_a_batch_too_large_for_the_gpu_is_split_and_a_job_too_large_may_be_retried():
    def run(sizes):
        if sum(sizes) > 10:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB.")
        return sizes

    scheduler = Scheduler()
    queue = scheduler.queue("sizes", run)
    async with busy(scheduler):
        tasks = await waiting(queue.submit(6), queue.submit(11), queue.submit(7))
    six, refusal, seven = await asyncio.gather(*tasks, return_exceptions=True)
    assert (six, refusal.code, seven) == (6, Code.RESOURCE_EXHAUSTED, 7)


ONE_JOB = """
import asyncio, sys, threading
from taletorium.shared.serving import Scheduler, faults

def break_the_gpu(_):
    raise RuntimeError("CUDA error: an illegal memory access was encountered")

def hang(_):
    threading.Event().wait()

if sys.argv[1] == "hang":
    faults.STUCK_SECONDS = 0
asyncio.run(Scheduler().single_queue("jobs", globals()[sys.argv[1]]).submit(0))
"""


@pytest.mark.parametrize(("job", "words"), [("break_the_gpu", "the GPU's state is broken"), ("hang", "in hang")])
def test_a_broken_gpu_or_a_stuck_model_ends_the_process(job, words):
    ended = subprocess.run([sys.executable, "-c", ONE_JOB, job], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 70
    assert words in ended.stderr


async def test_work_ahead_waits_for_everything_but_painting():
    scheduler, done = Scheduler(), []
    guesses = scheduler.single_queue("guesses", done.append, Priority.RECOGNIZE)
    paintings = scheduler.single_queue("paintings", done.append, Priority.PAINT)

    async def ahead():
        is_ahead.set(True)
        await guesses.submit("ahead")

    async with busy(scheduler):
        tasks = await waiting(ahead(), paintings.submit("painting"), guesses.submit("guess"))
    await asyncio.gather(*tasks)
    assert done == ["guess", "ahead", "painting"]


async def test_a_job_done_ahead_gives_way_to_one_of_its_own_kind_that_is_awaited():
    scheduler, started, done = Scheduler(), threading.Event(), []

    def draw(name):
        started.set()
        while name == "ahead" and not done:
            scheduler.give_way()
        done.append(name)

    async def ahead():
        is_ahead.set(True)
        await doodles.submit("ahead")

    doodles = scheduler.single_queue("doodles", draw)
    (early,) = await waiting(ahead())
    await asyncio.to_thread(started.wait)
    await asyncio.gather(doodles.submit("awaited"), early)
    assert done == ["awaited", "ahead"]


async def test_a_painting_does_not_come_between_a_pages_stages(monkeypatch):
    monkeypatch.setattr("taletorium.shared.serving.scheduler.LULL_SECONDS", 1)
    scheduler, done = Scheduler(), []
    stages = scheduler.single_queue("stages", done.append)
    paintings = scheduler.single_queue("paintings", done.append, Priority.PAINT)
    async with busy(scheduler):
        painting, first = await waiting(paintings.submit("painting"), stages.submit("graph"))
    await first
    await stages.submit("layout")
    await painting
    assert done == ["graph", "layout", "painting"]
