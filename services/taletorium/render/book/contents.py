"""What goes into a book, whatever its format."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from taletorium.render.description import describe
from taletorium.render.svg import page_svg, portrait_svg
from taletorium.shared.lexicon import noun_class
from taletorium.v1.page_pb2 import CastMember, Node, Page
from taletorium.v1.tale_pb2 import Tale

MOST_UNCAST_PORTRAITS = 3


@dataclass(frozen=True)
class Picture:
    svg: str
    """Empty for one of the cast who is on no page yet."""
    description: str
    text: str
    painting: str = ""
    """A data URL, if it has one."""


@dataclass(frozen=True)
class Contents:
    title: str
    cast: list[Picture]
    pages: list[Picture]
    has_ended: bool


def contents_of(tale: Tale, paintings: Sequence[bytes] = ()) -> Contents:
    pages = [
        Picture(page_svg(page), describe(page), page.text, _url_of(jpeg) if jpeg else "")
        for page, jpeg in zip_longest(tale.pages, paintings)
    ]
    return Contents(tale.title, _cast(tale), pages, has_ended=any(page.is_ending for page in tale.pages[-1:]))


def _url_of(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


def _cast(tale: Tale) -> list[Picture]:
    """Each as they first appeared. With no cast, the beings and then the things that are mentioned most."""
    nodes: dict[str, Node] = {}
    mentions: Counter[str] = Counter()
    for node in (node for page in tale.pages for node in page.nodes):
        nodes.setdefault(node.id, node)
        mentions[node.id] += len(node.mentions)
    if not tale.cast:
        leads = sorted(nodes.values(), key=lambda node: (not _is_being(node), -mentions[node.id]))
        return [_portrait(node, _caption(node)) for node in leads[:MOST_UNCAST_PORTRAITS]]
    portraits = {}
    for number, member in sorted(enumerate(tale.cast), key=lambda entry: not entry[1].name):  # the named choose first
        player = max(nodes.values(), key=lambda node: _likeness(member, node), default=None)
        if player and any(_likeness(member, player)):
            portraits[number] = _portrait(nodes.pop(player.id), _caption(member))
    return [portraits.get(number) or Picture("", "", _caption(member)) for number, member in enumerate(tale.cast)]


def _is_being(node: Node) -> bool:
    found = noun_class(node.kind)
    return node.name != node.kind or bool(found and found.is_being)


def _likeness(member: CastMember, node: Node) -> tuple[bool, bool]:
    """The graph may shorten "Queen Bea" to "Bea", and "black cat" to "cat"."""
    is_named = node.name != node.kind
    words, node_words = set(member.name.split()), set(node.name.split())
    shares_name = is_named and bool(words) and (words <= node_words or node_words <= words)
    return shares_name, f" {member.kind}".endswith(f" {node.kind}") and (shares_name or not (is_named and member.name))


def _caption(one: CastMember | Node) -> str:
    return one.name if one.name and one.name != one.kind else f"the {one.kind}"


def _portrait(node: Node, caption: str) -> Picture:
    alone = Node()
    alone.CopyFrom(node)
    for of_one_page in ("box", "mood", "expression"):
        alone.ClearField(of_one_page)
    alone.aspect = node.aspect or 1
    return Picture(portrait_svg(alone), describe(Page(nodes=[alone])), caption)
