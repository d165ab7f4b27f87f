"""StoryService."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from prometheus_client import Counter

from taletorium.shared.seeds import derive_seed
from taletorium.shared.serving import Priority, Scheduler, Service
from taletorium.story import free_writer
from taletorium.story.asides import Task, cameos
from taletorium.story.casting import Role
from taletorium.story.episodes import Episodes
from taletorium.story.free_writer import FreeWriter, Messages, trait_of
from taletorium.story.language_model import WEIGHTS, LanguageModel
from taletorium.story.library import Library
from taletorium.story.memory import Memory, PageRequest, Placing
from taletorium.story.planner import Plan, Planner
from taletorium.story.plots import Character, library_words
from taletorium.story.screen import Screen
from taletorium.story.settings import EMBEDDED, WriterSettings
from taletorium.story.suggestions import suggest_titles
from taletorium.story.words import sentences
from taletorium.story.writer import Writer
from taletorium.v1 import page_pb2, story_pb2
from taletorium.v1.page_pb2 import CastMember, CharacterPlan

PASSES = Counter("taletorium_writer_passes", "The embedded writer's passages, by who wrote them", ["author"])
FALLBACKS = Counter("taletorium_writer_fallbacks", "Pages that the embedded writer told for a larger one", ["reason"])
for author, reason in (("model", "checks"), ("code", "server")):  # a counter that is born at 1 shows no rate
    PASSES.labels(author)
    FALLBACKS.labels(reason)
REFUSALS = Counter("taletorium_screen_refusals", "Texts that the screen stopped")
SERVER_SECONDS = 120
"""For all tries at a page, so that the embedded writer still has time before the gateway's deadline."""


class StoryService(Service):
    descriptor = story_pb2.DESCRIPTOR.services_by_name["StoryService"]

    def __init__(self, scheduler: Scheduler, writer: WriterSettings = EMBEDDED, weights: Path = WEIGHTS) -> None:
        super().__init__(scheduler)
        self._settings, self._weights = writer, weights
        self._screening = scheduler.single_queue("screen", _run)
        self._planning = scheduler.single_queue("plan", _run)
        self._writing = scheduler.single_queue("story", _run, Priority.WRITE)
        self._free_writer = FreeWriter(self._chat, self._fit) if self._settings.name else None

    def load(self) -> None:
        give_way, settings = partial(self.scheduler.give_way, Priority.WRITE), self._settings
        self._screen = Screen(self._weights)
        self._episodes = Episodes(Library(), self._screen)
        self._planner = Planner(self._episodes)
        model = LanguageModel(self._weights, give_way)
        self._writer = Writer(model, self._screen)
        if settings.url:
            from taletorium.story.remote_model import RemoteModel  # the client takes a second to import

            self._remote = RemoteModel(settings.url, settings.name, settings.key, settings.timeout)
        elif settings.name:
            from taletorium.story.hub_model import HubModel  # and `transformers` three

            self._local = HubModel(settings.name, give_way)
        self._screen.fit(["Good morning"])
        cameos()
        library_words()
        self._planner.plan(PageRequest("Good Morning", [Character("hare")], page_count=6, number=1, seed=0), Memory())
        next(model.line("Once", seed=0, temperature=1, most_tokens=1))

    async def write_page(self, request: story_pb2.WritePageRequest) -> AsyncIterator[story_pb2.WritePageResponse]:
        memory = _memory(request.memory)
        plan: Plan = await self._planning.submit(partial(self._planner.plan, _page_request(request), memory))
        yield story_pb2.WritePageResponse(plan=_plan_message(plan))
        freely = await self._write_freely(self._free_writer, plan, request.seed) if self._free_writer else []
        is_last_resort = bool(self._free_writer and not freely)
        memory.last_text = " ".join(freely) or memory.last_text
        for number, passage in enumerate(freely or plan.passages):
            if isinstance(passage, Task):
                write = partial(self._writer.write, passage, plan.absent, derive_seed(request.seed, number))
                written = await self._writing.submit(write)
                PASSES.labels("code" if written.is_plain else "model").inc()
                text, is_last_resort = written.text, is_last_resort or written.is_plain
            else:
                text = passage
            for sentence in sentences(text):
                yield story_pb2.WritePageResponse(sentence=sentence)
        cast = [CastMember(**asdict(role.member)) for role in memory.roles]
        yield story_pb2.WritePageResponse(
            written=story_pb2.PageWritten(
                memory=_message(memory), is_ending=plan.is_ending, cast=cast, is_last_resort=is_last_resort
            )
        )

    async def screen_texts(self, request: story_pb2.ScreenTextsRequest) -> story_pb2.ScreenTextsResponse:
        return story_pb2.ScreenTextsResponse(fit=await self._fit(request.texts, request.are_pages))

    async def find_titles(self, request: story_pb2.FindTitlesRequest) -> story_pb2.FindTitlesResponse:
        def find() -> list[str]:
            titles = suggest_titles(list(map(_character, request.cast)), Random(request.seed))
            return list(islice((title for title in titles if self._screen.fit([title])[0]), request.count))

        return story_pb2.FindTitlesResponse(titles=await self._planning.submit(find))

    async def choose_seed(self, request: story_pb2.ChooseSeedRequest) -> story_pb2.ChooseSeedResponse:
        asked = PageRequest(request.title, list(map(_character, request.cast)), request.page_count, 1, request.seeds[0])
        heard = [memory.plot_id for memory in request.recent if memory.told_plot_ids]
        if not heard:
            return story_pb2.ChooseSeedResponse(index=0)
        index = await self._planning.submit(partial(self._episodes.freshest, asked, request.seeds, heard))
        return story_pb2.ChooseSeedResponse(index=index)

    async def _fit(self, texts: Sequence[str], are_pages: bool = False) -> list[bool]:
        fit: list[bool] = await self._screening.submit(partial(self._screen.fit, list(texts), are_pages))
        REFUSALS.inc(fit.count(False))
        return fit

    async def _chat(self, messages: Messages, seed: int) -> str:
        sampling = (messages, seed, free_writer.TEMPERATURE, free_writer.MOST_TOKENS)
        if self._settings.url:
            return await self._remote.reply(*sampling)
        return str(await self._writing.submit(partial(self._local.reply, *sampling)))

    async def _write_freely(self, writer: FreeWriter, plan: Plan, seed: int) -> list[str]:
        try:
            page, reason = await asyncio.wait_for(writer.write(plan, seed), SERVER_SECONDS), "checks"
        except (ConnectionError, TimeoutError):
            page, reason = [], "server"
        if not page:
            FALLBACKS.labels(reason).inc()
        return page


def _run(work: Callable[[], Any]) -> Any:
    return work()


def _character(member: CastMember) -> Character:
    return Character(member.kind, member.name, member.pronoun, member.trait)


def _page_request(request: story_pb2.WritePageRequest) -> PageRequest:
    return PageRequest(
        title=request.title,
        cast=list(map(_character, request.cast)),
        page_count=request.page_count,
        number=request.page_number,
        seed=request.seed,
        drawn=list(request.drawn),
        removed=[Character(n.kind, n.name * (n.name != n.kind)) for n in request.removed if not n.drawn_by_child],
        erased=[node.kind for node in request.removed if node.drawn_by_child],
        placed=[Placing(edge.subject, edge.relation, edge.object) for edge in request.placed],
        wish=request.wish,
    )


def _plan_message(plan: Plan) -> page_pb2.Plan:
    characters = [
        CharacterPlan(member=CastMember(**asdict(member) | {"trait": trait_of(member)}), keywords=keywords)
        for member, keywords in plan.keywords.items()
    ]
    return page_pb2.Plan(beat=plan.beat, characters=characters)


def _memory(message: story_pb2.StoryMemory) -> Memory:
    return Memory(
        plot_id=message.plot_id,
        draft_count=message.draft_count,
        drafts_left=message.drafts_left,
        last_page=message.last_page,
        roles=[Role(_character(r.member), r.part, r.gone, r.is_guest, tuple(r.keywords)) for r in message.roles],
        swaps={swap.old: swap.new for swap in message.swaps},
        doodles=list(message.doodles),
        gone=list(message.gone),
        told_plot_ids=list(message.told_plot_ids),
        last_text=message.last_text,
    )


def _message(memory: Memory) -> story_pb2.StoryMemory:
    fields = asdict(memory)
    fields["swaps"] = [story_pb2.NounSwap(old=old, new=new) for old, new in memory.swaps.items()]
    return story_pb2.StoryMemory(**fields)
