"""How each character feels by the end of a page. A mood lasts for that page only."""

from spacy.tokens import Token

from taletorium.graph.reading import Reading
from taletorium.graph.reality import happens
from taletorium.graph.syntax import children, first_of_list, is_negated, objects, subjects
from taletorium.graph.tokens import word_of
from taletorium.graph.words import MOODS

_ONLY_ADJECTIVES = {"cross"}
_WAKING = {"awake", "awaken", "wake"}


def read_moods(reading: Reading) -> dict[str, str]:
    """By entity id. The last feeling that the page tells is the one that shows."""
    moods: dict[str, str] = {}
    for token in next(iter(reading.mentions)).doc if reading.mentions else ():
        mood = _mood_in(token)
        if (mood or token.lemma_ in _WAKING) and happens(token) and not _is_over(token):
            for entity in reading.entities_at(*_feelers(token)):
                if mood or moods.get(entity.id) == "sleepy":
                    moods[entity.id] = mood
    return moods


def _mood_in(token: Token) -> str:
    if token.pos_ in ("NOUN", "PROPN") or (token.lemma_ in _ONLY_ADJECTIVES and token.pos_ != "ADJ"):
        return ""
    if token.lemma_ == "cry" and (_is_beside_speech(token) or children(token, "prt", "ccomp", "dobj")):
        return ""
    return MOODS.get(token.lower_) or MOODS.get(token.lemma_, "")


def _is_beside_speech(verb: Token) -> bool:
    """'"Hooray!" cried Pip' is a shout."""
    around = verb.doc[max(verb.sent.start - 1, 0) : verb.sent.end + 1]
    return any(word_of(token).speech for token in around)


def _is_over(token: Token) -> bool:
    """ "Was no longer afraid"; "stopped crying"; "not at all sleepy"."""
    near = (*token.children, *token.head.children)
    return is_negated(token) or token.head.lemma_ == "stop" or any(word.lower_ == "longer" for word in near)


def _feelers(token: Token) -> list[Token]:
    """ "The sad owl"; "the bang frightened the hen"; "Pip was sad"; "Pip looked up sadly"."""
    if first_of_list(token).dep_ == "amod":
        return [first_of_list(token).head]
    if token.lower_.endswith("ed") and token.lemma_ not in MOODS.keys() - {"worry", "upset"} and objects(token):
        return objects(token)
    return next(filter(None, map(subjects, (token, *token.ancestors))), [])
