"""What the storyteller is asked for a page, and what it remembers between pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from taletorium.story.casting import Role
from taletorium.story.plots import Character

REMEMBERED = 40


@dataclass(frozen=True)
class Placing:
    """Each end is a name, or else a kind."""

    subject: str
    relation: str
    object: str


@dataclass(frozen=True)
class PageRequest:
    title: str
    cast: Sequence[Character]
    page_count: int
    number: int
    seed: int
    drawn: Sequence[str] = ()
    removed: Sequence[Character] = ()
    erased: Sequence[str] = ()
    """The kinds of the children's own drawings that they rubbed out."""
    placed: Sequence[Placing] = ()
    wish: str = ""


@dataclass
class Memory:
    plot_id: int = 0
    draft_count: int = 0
    drafts_left: int = 0
    last_page: int = 0
    roles: list[Role] = field(default_factory=list)
    swaps: dict[str, str] = field(default_factory=dict)
    doodles: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    told_plot_ids: list[int] = field(default_factory=list)
    last_text: str = ""

    @property
    def present(self) -> list[Role]:
        return [role for role in self.roles if not role.gone]

    @property
    def cast(self) -> list[Character]:
        """Those who are in the tale now, guests too, with whoever plays the plot's hero first."""
        return [role.member for role in sorted(self.present, key=lambda role: role.part != 0)]

    @property
    def absent(self) -> list[str]:
        """The words that no page may use."""
        return list(dict.fromkeys([*(role.member.word for role in self.roles if role.gone), *self.gone]))
