"""A picture in words, for someone who cannot see it."""

from collections import Counter

from taletorium.render.backdrop import PLACES
from taletorium.shared.inflection import ENGLISH
from taletorium.shared.lexicon import NounClass, noun_class, singular
from taletorium.v1.page_pb2 import Edge, Node, Page, Setting

TIMES = {"morning": "in the morning", "evening": "in the evening", "night": "at night"}
WEATHERS = {"storm": "in a storm"} | {name: f"in the {name}" for name in ("sun", "rain", "snow", "wind", "fog")}
WHEREABOUTS = {
    "underwater": "under the water",
    "space": "in space",
    "school": "at school",
    **{name: f"on the {name}" for name in ("beach", "farm", "hill", "island", "moon", "mountain", "seabed", "shore")},
    # A castle and a cottage are pictured from outside, under the sky and its weather.
    **{name: f"at the {name}" for name in ("castle", "cottage", "lake", "market", "pond", "river")},
}
# A relation that begins with one of these has no verb.
PREPOSITIONS = frozenset(
    """aboard about above across after against ahead along alongside among around at atop away before behind below
    beneath beside between beyond by for from in inside into left near next of off on onto opposite out outside over
    past right round through to toward towards under underneath up upon with within""".split()
)


def describe(page: Page) -> str:
    """'Pip the brown owl and two green trees, in the forest, at night. Pip is sitting in a tree.'"""
    nodes = {node.id: node for node in page.nodes}
    kinds = Counter(node.kind for node in page.nodes)
    groups = Counter((_name(node), _look(node), node.drawn_by_child) for node in page.nodes)
    shown = [_introduce(*group, count) for group, count in sorted(groups.items(), key=lambda item: not item[0][0])]
    scene = ", ".join(filter(None, [_listed(shown) or "an empty scene", *_circumstances(page.setting)]))

    def mention(node: Node) -> str:
        return _name(node) or (f"the {node.kind}" if kinds[node.kind] == 1 else _one(node.kind))

    doers: dict[str, dict[str, None]] = {}
    for edge in page.edges:
        if edge.relation.strip() and edge.subject in nodes and edge.object in nodes:
            deed = f"{_doing(edge)} {mention(nodes[edge.object])}"
            doers.setdefault(deed, {})[mention(nodes[edge.subject])] = None
    for node in (node for node in page.nodes if node.expression):
        doers.setdefault(f"looking {node.mood}", {})[mention(node)] = None
    links = [f"{_listed([*who])} {'are' if len(who) > 1 else 'is'} {deed}" for deed, who in doers.items()]
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in [scene, *links])


def _name(node: Node) -> str:
    return "" if node.name == node.kind else node.name


def _look(node: Node) -> str:
    """A person's colour is their clothes', and a child's drawing has its own pens."""
    is_plain = node.drawn_by_child or node.category == "person" or node.color in node.kind.split()
    return node.kind if is_plain else f"{node.color} {node.kind}".strip()


def _introduce(name: str, look: str, drawn_by_child: bool, count: int) -> str:
    if name:
        who = f"{name} the {look}"
    elif count == 1 or not look:
        who = _one(look)
    else:
        who = f"{ENGLISH.number_to_words(str(count))} {ENGLISH.plural_noun(look)}"
    return f"a child's drawing of {who}" if drawn_by_child else who


def _one(noun: str) -> str:
    """An owl, but some glasses and some water."""
    head = noun.rpartition(" ")[2]
    is_uncounted = singular(head) != head or noun_class(head) is NounClass.SUBSTANCE
    return f"some {noun}" if is_uncounted else ENGLISH.a(noun or "doodle")


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _circumstances(setting: Setting) -> list[str]:
    place = setting.place and WHEREABOUTS.get(setting.place, f"in the {setting.place}")
    is_sheltered = setting.place in PLACES and PLACES[setting.place].wall
    weather = "" if is_sheltered or setting.weather == setting.place else WEATHERS.get(setting.weather, "")
    return [place, TIMES.get(setting.time, ""), weather]


def _doing(edge: Edge) -> str:
    first, *rest = edge.relation.split()
    if first in PREPOSITIONS:
        return edge.relation
    return " ".join(rest if first == "be" and rest else [ENGLISH.present_participle(first), *rest])
