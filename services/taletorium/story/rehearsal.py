"""Tells a whole tale through the story service alone, with the children's moves that a case gives."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from taletorium.shared.seeds import derive_seed
from taletorium.story.service import StoryService
from taletorium.v1.page_pb2 import CastMember
from taletorium.v1.story_pb2 import PageWritten, WritePageRequest

Case = dict[str, Any]
"""`title`, `cast`, `page_count`, and `moves`: each has `after_page` and one of `draw`, `wish` and `rub_out`."""


@dataclass
class ToldPage:
    drawn: list[str] = field(default_factory=list)
    wish: str = ""
    rubbed_out: list[str] = field(default_factory=list)
    text: str = ""
    keywords: set[str] = field(default_factory=set)
    is_last_resort: bool = False


@dataclass
class ToldTale:
    title: str
    cast: list[str] = field(default_factory=list)
    """Each one's name, or else their kind."""
    pages: list[ToldPage] = field(default_factory=list)

    @property
    def id(self) -> str:
        """It changes with any word, so that a verdict cannot outlive the tale that was read."""
        return sha256(self.markdown().encode()).hexdigest()[:12]

    def markdown(self) -> str:
        lines = [f"### {self.title}", ""]
        for number, page in enumerate(self.pages, 1):
            moves = [*(f"draws: {kind}" for kind in page.drawn), *(f"rubs out: {who}" for who in page.rubbed_out)]
            moves += [f"wishes: {page.wish}"] if page.wish else []
            lines.append(" ".join([f"{number}.", *(f"*(A child {move})*" for move in moves), page.text]))
        return "\n".join(lines) + "\n"


async def rehearse(service: StoryService, case: Case, seed: int) -> ToldTale:
    tale, written = ToldTale(case["title"]), PageWritten()
    for number in range(1, case["page_count"] + 1):
        moves = [move for move in case["moves"] if move["after_page"] == number - 1]
        page = ToldPage(
            drawn=[move["draw"] for move in moves if "draw" in move],
            wish=next((move["wish"] for move in moves if "wish" in move), ""),
            rubbed_out=[tale.cast[move["rub_out"]] for move in moves if "rub_out" in move],
        )
        request = WritePageRequest(
            title=tale.title,
            cast=[CastMember(**member) for member in case["cast"]],
            page_count=case["page_count"],
            page_number=number,
            seed=derive_seed(seed, number),
            memory=written.memory,
            drawn=page.drawn,
            wish=page.wish,
        )
        for member in written.cast:
            if (member.name or member.kind) in page.rubbed_out:
                request.removed.add(name=member.name or member.kind, kind=member.kind)
        planned, *told, last = [response async for response in service.write_page(request)]
        written = last.written
        page.text, page.is_last_resort = " ".join(part.sentence for part in told), written.is_last_resort
        page.keywords = {word for character in planned.plan.characters for word in character.keywords}
        tale.cast = tale.cast or [member.name or member.kind for member in written.cast[: len(case["cast"])]]
        tale.pages.append(page)
    return tale
