"""What a kind of thing is like: whether it is drawn, whether it acts, and what else it may be called."""

from functools import lru_cache

from taletorium.graph.words import NOUNS, USUAL_COLORS
from taletorium.shared import lexicon
from taletorium.shared.catalogue import CATEGORIES, figure_of
from taletorium.shared.lexicon import NounClass

_SHORTEST_PART = 3
_NEAR_HYPERNYMS = 5


def plain_kind(kind: str) -> str:
    """A typed word or a Quick, Draw! category as a story would write it: "teddy bear" for "Teddy-bear"."""
    words = kind.lower().replace("-", " ").split() or kind.split()
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words)


DOODLE_KINDS = frozenset(plain_kind(category) for category in CATEGORIES)


def singular(noun: str) -> str:
    return noun if noun in NOUNS["plural_only"] else lexicon.singular(noun)


@lru_cache(maxsize=8192)
def _known_part(kind: str) -> str:
    """The kind itself, or the end of a closed compound that WordNet lacks: "castle" for "sandcastle"."""
    if lexicon.senses(kind):
        return kind
    cuts = range(_SHORTEST_PART, len(kind) - _SHORTEST_PART + 1)
    return next((kind[cut:] for cut in cuts if lexicon.is_noun(kind[:cut]) and lexicon.is_noun(kind[cut:])), kind)


def class_of(kind: str) -> NounClass | None:
    return lexicon.noun_class(_known_part(kind))


def lineage(kind: str) -> tuple[str, ...]:
    """The kind, its last word, and then its hypernyms from the nearest."""
    return (kind, kind.rpartition(" ")[2], *lexicon.hypernyms(_known_part(kind)))


def is_being(kind: str) -> bool:
    found = class_of(kind)
    is_listed_otherwise = kind in NOUNS["not_things"] or kind in NOUNS["things"]
    return not is_listed_otherwise and (
        kind in NOUNS["beings"] or bool(figure_of(kind)) or bool(found and found.is_being)
    )


def is_person(kind: str) -> bool:
    return is_being(kind) and class_of(kind) is not NounClass.ANIMAL


def is_vague(kind: str) -> bool:
    """A word for someone that does not say what they look like: "neighbour" or "admirer", but not "baker"."""
    has_a_look = figure_of(kind) or gender_of(kind) or not NOUNS["callings"].isdisjoint(lineage(kind))
    return kind in NOUNS["vague"] or (class_of(kind) is NounClass.PERSON and not has_a_look)


def has_room_for_someone(kind: str) -> bool:
    return is_scenery(kind) or not NOUNS["seats"].isdisjoint(lineage(kind))


def is_thing(kind: str) -> bool:
    """Whether a picture book would draw it."""
    found = class_of(kind)
    is_room = "room" in lineage(kind) and kind not in NOUNS["things"]
    if kind in NOUNS["not_things"] or (found is NounClass.BODY_PART and not is_being(kind)) or is_room:
        return False
    is_listed = kind in NOUNS["things"] or kind in DOODLE_KINDS or kind in NOUNS["plural_only"]
    return is_listed or is_being(kind) or bool(found and found.is_drawable) or "artifact" in lineage(kind)


def compound(words: str) -> str:
    """The thing that WordNet knows these words as, joined or not: "lamppost", "lily pad", "go-kart"."""
    spellings = (words.replace("-", " "), words.replace("-", "").replace(" ", ""), words)
    return next((noun for noun in spellings if lexicon.is_noun(singular(noun)) and is_thing(singular(noun))), "")


def is_scenery(kind: str) -> bool:
    return kind != "star" and not NOUNS["scenery"].isdisjoint(lineage(kind))


def is_clothing(kind: str) -> bool:
    return not NOUNS["clothing"].isdisjoint(lineage(kind))


def gender_of(kind: str) -> str:
    """ "he" for a king or a fisherman, "she" for a hen or a mother duck, and empty for most."""
    for gender, endings in (("she", ("woman", "maid", "wife", "mother", "girl")), ("he", ("man", "father", "boy"))):
        if not NOUNS[gender].isdisjoint(kind.split()) or (kind.endswith(endings) and kind != "human"):
            return gender
    return ""


def usual_color(kind: str) -> str:
    return next((USUAL_COLORS[name] for name in lineage(kind) if name in USUAL_COLORS), "")


@lru_cache(maxsize=65536)
def is_same_kind(first: str, second: str) -> bool:
    """ "Grape" and "grapes"; "donkey" and "ass"."""
    if singular(first) == singular(second):
        return True
    are_known = lexicon.is_noun(first) and lexicon.is_noun(second)
    return are_known and lexicon.hypernyms(first) == lexicon.hypernyms(second)


@lru_cache(maxsize=65536)
def is_short_for(word: str, kind: str) -> bool:
    """ "Boat" for a sailboat or a canoe, "balloon" for a hot air balloon, "swing" for a swing set."""
    word, kind = singular(word), singular(kind)
    first, _, last = kind.rpartition(" ")
    is_closed_compound = kind.endswith(word) and len(kind) - len(word) >= _SHORTEST_PART <= len(word)
    return (
        kind.endswith(f" {word}")
        or (word == first and last in NOUNS["sets"])
        or (is_closed_compound and class_of(word) == class_of(kind))
        or (not is_being(kind) and word in lexicon.hypernyms(kind)[:3])
    )


def is_sort_of(kind: str, word: str) -> bool:
    """A canoe is a boat, and so is a sailboat, which WordNet files beside boats. A lighthouse is no house."""
    near = lineage(kind)[:_NEAR_HYPERNYMS]
    return word in near or (kind.endswith(word) and not set(lexicon.hypernyms(word)[1:2]).isdisjoint(near))


def is_wider(word: str, kind: str) -> bool:
    """ "Bird" for a crow."""
    sense = lexicon.hypernyms(word)[:1]
    return word in lineage(kind) or (bool(sense) and sense[0] in lineage(kind))
