"""StoryService."""

from collections.abc import AsyncIterator
from dataclasses import asdict

from prometheus_client import Counter

from taletorium.shared.serving import Priority, Scheduler, Service
from taletorium.story.casting import Role
from taletorium.story.language_model import LanguageModel
from taletorium.story.planner import Memory, PageRequest
from taletorium.story.plots import Character
from taletorium.story.screen import is_fit
from taletorium.story.storyteller import Storyteller, WrittenPage
from taletorium.v1 import story_pb2
from taletorium.v1.page_pb2 import CastMember

PASSES = Counter("taletorium_writer_passes", "The writer's passes, by who wrote the result", ["author"])
REFUSALS = Counter("taletorium_screen_refusals", "Texts that the screen stopped")


class StoryService(Service):
    descriptor = story_pb2.DESCRIPTOR.services_by_name["StoryService"]

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._pages = scheduler.single_queue("story", self._write, Priority.WRITE)

    def load(self) -> None:
        self._storyteller = Storyteller(LanguageModel(between_steps=lambda: self.scheduler.give_way(Priority.WRITE)))
        self._write((PageRequest("Good Morning", [Character("hare")], page_count=6, number=1, seed=0), Memory()))

    async def write_page(self, request: story_pb2.WritePageRequest) -> AsyncIterator[story_pb2.WritePageResponse]:
        asked = PageRequest(
            title=request.title,
            cast=[_character(member) for member in request.cast],
            page_count=request.page_count,
            number=request.page_number,
            seed=request.seed,
            drawn=list(request.drawn),
            removed=[Character(n.kind, n.name * (n.name != n.kind)) for n in request.removed if not n.drawn_by_child],
            erased=[node.kind for node in request.removed if node.drawn_by_child],
            wish=request.wish,
        )
        memory = _memory(request.memory)
        page = await self._pages.submit((asked, memory))
        for retelling in page.passes:
            PASSES.labels("code" if retelling.is_plain else "model").inc()
        for sentence in page.sentences:
            yield story_pb2.WritePageResponse(sentence=sentence)
        cast = [CastMember(**asdict(role.member)) for role in memory.roles]
        written = story_pb2.PageWritten(memory=_message(memory), is_ending=page.is_ending, cast=cast)
        yield story_pb2.WritePageResponse(written=written)

    async def screen_texts(self, request: story_pb2.ScreenTextsRequest) -> story_pb2.ScreenTextsResponse:
        fit = [is_fit(text, request.are_pages) for text in request.texts]
        REFUSALS.inc(fit.count(False))
        return story_pb2.ScreenTextsResponse(fit=fit)

    def _write(self, job: tuple[PageRequest, Memory]) -> WrittenPage:
        return self._storyteller.write_page(*job)


def _character(member: CastMember) -> Character:
    return Character(member.kind, member.name, member.pronoun)


def _memory(message: story_pb2.StoryMemory) -> Memory:
    return Memory(
        plot_id=message.plot_id,
        drafts_left=message.drafts_left,
        last_page=message.last_page,
        roles=[Role(_character(role.member), role.part, role.gone) for role in message.roles],
        swaps=[(swap.old, swap.new) for swap in message.swaps],
        doodles=list(message.doodles),
        gone=list(message.gone),
        told_plot_ids=list(message.told_plot_ids),
    )


def _message(memory: Memory) -> story_pb2.StoryMemory:
    fields = asdict(memory)
    fields["swaps"] = [story_pb2.NounSwap(old=old, new=new) for old, new in memory.swaps]
    return story_pb2.StoryMemory(**fields)
