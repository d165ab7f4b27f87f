"""Whether a preposition really puts a character on or in its noun. "Knocked on the door" does not."""

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.links import Link
from taletorium.graph.memory import Entity
from taletorium.graph.syntax import antecedent, first_of_list, governing_verb, objects
from taletorium.graph.words import GRAMMAR

_BEARING = GRAMMAR["supporting"] | {"across", "through"}


def pictured_relation(link: Link, figure: Entity, ground: Entity) -> str:
    """The link's own relation, or a weaker one where a picture would take that too literally."""
    action, _, prep = link.relation.rpartition(" ")
    verb = governing_verb(link.object)
    if prep not in _BEARING or not figure.is_character or verb is None:
        return link.relation
    if kinds.is_clothing(ground.kind) and (prep == "in" or link.relation in GRAMMAR["dressing"]):
        return link.relation
    if _is_object(link.object):  # "switched on the lamp"
        return link.relation if action in GRAMMAR["resting"] | GRAMMAR["moving"] else action or link.relation
    if ground.kind == "sun":
        return "under"
    is_the_ones_placed = link.subject in objects(verb) or first_of_list(link.object).head.head == link.subject
    return link.relation if is_the_ones_placed or _bears(ground, verb) else "by"


def _is_object(noun: Token) -> bool:
    return first_of_list(antecedent(noun)).dep_ == "dobj"


def _bears(ground: Entity, verb: Token) -> bool:
    if verb.lemma_ in GRAMMAR["touching"]:
        return False
    is_roomy = kinds.has_room_for_someone(ground.kind) and not ground.is_character
    if objects(verb) and verb.lemma_ not in GRAMMAR["riding"]:  # "read a book on a bench"; "stubbed a toe on the pump"
        return is_roomy
    if ground.is_character:  # "rode on the bear"; "came upon a bear"
        return verb.lemma_ in GRAMMAR["resting"] | {"fly", "get", "leap", "scramble"}
    return is_roomy or verb.lemma_ in GRAMMAR["resting"] | GRAMMAR["moving"] | GRAMMAR["lodging"]
