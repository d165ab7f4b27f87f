"""Whether what the words name is really there."""

from enum import IntEnum
from itertools import pairwise

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.syntax import SUBJECTS, children, first_of_list, is_negated, is_verb, written
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR, NOUNS


class Reality(IntEnum):
    NOTHING = 0  # a simile, or what there is none of
    THOUGHT = 1  # dreamed of or wished for: a pronoun may mean it, but it is not drawn
    SPOKEN = 2
    REAL = 3


def reality_of(noun: Token, is_indefinite: bool) -> Reality:
    """A definite noun is there even when the verb is denied: "could not reach the grapes"."""
    is_contrasted = any(word.i < noun.i for word in children(noun, "neg")) or (
        noun.left_edge.i > 1 and noun.doc[noun.left_edge.i - 2 : noun.left_edge.i].text == ", not"
    )
    if is_contrasted or (is_indefinite and _is_denied(noun)) or _is_simile(noun, is_indefinite):
        return Reality.NOTHING
    is_a_prop = not is_indefinite and any(link.lemma_ == "pretend" for link in _path(noun))
    if (_is_imagined(noun) and not is_a_prop) or _is_absent(noun) or (is_indefinite and _is_wanted(noun)):
        return Reality.THOUGHT
    return Reality.SPOKEN if word_of(noun).speech or _is_reported(noun) else Reality.REAL


def _is_absent(noun: Token) -> bool:
    """ "Looked for the puppy"; "without her umbrella"."""
    prep = first_of_list(noun).head
    return prep.lower_ == "without" or (prep.lower_ == "for" and prep.head.lemma_ in ("look", "search", "hunt"))


def is_only_talk(noun: Token) -> bool:
    """ "Wondered where the thief was"; "wanted to meet the owl". The words do not show that it is here."""
    is_main_subject = first_of_list(noun).dep_ in SUBJECTS and first_of_list(noun).head.dep_ in ("ROOT", "conj")
    is_planned = any(_is_intended(link) or (is_verb(link) and _is_supposed(link)) for link in _clause(noun))
    return _is_reported(noun) or (is_planned and not is_main_subject)


def is_elsewhere(place: Token) -> bool:
    """ "Knew the way to the castle"; "was going to sail to sea"; "had left it in the park"; "the sea was far away"."""
    path = _path(place)
    for link, head in pairwise(path):
        is_content = link.dep_ == "ccomp" or link == place or link.lower_ in ("way", "to")
        if is_verb(head) and is_content and head.lemma_ in GRAMMAR["knowing"]:
            return True
        if link.dep_ == "xcomp" and head.lower_ == "going":
            return True
    verb = next(filter(is_verb, path), place)
    is_earlier = any(aux.lower_ == "had" for aux in children(verb, "aux")) and verb.lemma_ in GRAMMAR["leaving_behind"]
    is_far = place.dep_ == "nsubj" and verb.lemma_ == "be" and any(one.lower_ == "away" for one in verb.rights)
    return is_earlier or is_far


def _is_reported(token: Token) -> bool:
    """ "Said that a tiger lived there"."""
    return any(
        link.dep_ == "ccomp" and head.lemma_ in GRAMMAR["speaking"] | GRAMMAR["believing"] and link.i > head.i
        for link, head in pairwise(_path(token))
    )


def happens(token: Token) -> bool:
    """Whether the clause round this word tells of something that is so."""
    return not any(_is_unreal(link) for link in _clause(token)) and not _is_imagined(token)


def _path(token: Token) -> list[Token]:
    """The token and what it hangs from, up to the clause that stands on its own."""
    path = [token]
    while (link := path[-1]).dep_ != "ROOT":
        has_own_subject = is_verb(link) and bool(children(link, *SUBJECTS))
        is_contrast = link.dep_ == "conj" and any(word.lower_ in ("but", "so") for word in children(link.head, "cc"))
        is_past = link.dep_ == "conj" and link.tag_ == "VBD"
        if is_contrast or is_past or (has_own_subject and link.dep_ in ("conj", "advcl")):
            break
        if link.dep_ == "ccomp" and link.i < link.head.i:  # two clauses with only a comma between them
            break
        path.append(link.head)
    return path


def _clause(token: Token) -> list[Token]:
    path = _path(token)
    return path[: next((index + 1 for index, link in enumerate(path) if link.dep_ == "relcl"), len(path))]


def _is_denied(noun: Token) -> bool:
    """ "No dragon"; "without a hat"; "not a cloud"; "instead of a cake"."""
    first = first_of_list(noun)
    is_exception = any(child.lower_ in ("only", "just") for child in noun.subtree) or any(
        word.lower_ == "but" for word in children(noun.head, "cc")
    )
    denied = [noun] if is_exception else [noun, first]
    if any(
        child.lower_ in GRAMMAR["negations"] for word in denied for child in children(word, "det", "neg", "preconj")
    ):
        return True
    before = noun.doc[max(first.head.i - 1, 0)].lower_
    return first.dep_ == "pobj" and (first.head.lower_ == "without" or before == "instead")


def _is_simile(noun: Token, is_indefinite: bool) -> bool:
    """ "As brave as a lion"; "like a wall"; "bigger than a house"; "as if it were a boat"."""
    for link in _clause(noun)[1:]:
        marks = [mark.lower_ for mark in children(link, "mark")]
        is_comparison = link.lower_ in ("like", "as", "than") and (link.pos_ in ("ADP", "SCONJ") or link.dep_ == "prep")
        is_comparison |= link.lower_ == "of" and link.head.lemma_ in GRAMMAR["qualities"] and is_indefinite
        is_as_if = "as" in marks and ("if" in marks or "though" in marks)
        if is_comparison and not is_indefinite:
            return not word_of(noun).name and noun.pos_ != "PRON" and link.lower_ != "than" and noun.dep_ != "poss"
        if is_indefinite and (is_comparison or is_as_if or "like" in marks or link.lemma_ in GRAMMAR["resembling"]):
            return True
    return False


def _is_imagined(token: Token) -> bool:
    """ "Dreamed of the sea"; "pretended to be a pirate"; "a story about a dragon"; "a map of the island"."""
    path = _path(token)
    for link, head in pairwise(path):
        if link.dep_ in (*SUBJECTS, "advcl", "poss", "npadvmod"):
            continue
        is_topic = link.lower_ in ("of", "about")
        if head.lemma_ in GRAMMAR["imagining"] and is_verb(head) and (is_topic or link.dep_ != "prep"):
            return True
        if is_topic and head.lemma_ in GRAMMAR["musing"] | NOUNS["likenesses"]:
            return True
        if head.lemma_ == "dream" and link.dep_ == "acl":
            return True
    is_dreamer = token.dep_ in (*SUBJECTS, "poss") and not any(word.lower_ in ("a", "an") for word in token.children)
    return not is_dreamer and any(_is_in_a_dream(link) for link in path)


def _is_in_a_dream(verb: Token) -> bool:
    settings = (noun for prep in children(verb, "prep") if prep.lower_ == "in" for noun in children(prep, "pobj"))
    return any(noun.lemma_ == "dream" for noun in settings)


def _is_wanted(noun: Token) -> bool:
    """ "Wanted a cake"; "used it for a table"; "did not have a hat"; "if a wolf came"."""
    clause = _clause(noun)
    is_for_someone = kinds.is_being(written(noun)) and not any(word.lower_ == "too" for word in noun.head.head.children)
    if noun.head.lower_ == "for" and noun.tag_ == "NN" and not is_for_someone:
        return True
    if first_of_list(noun).head.lower_ == "for" and any(link.lemma_ in ("wish", "long", "hope") for link in clause):
        return True
    if word_of(noun).speech and _is_request(first_of_list(noun).head):
        return True
    for link, head in pairwise(clause):
        if link.dep_ in SUBJECTS and not _is_supposed(head):
            if head.dep_ != "ccomp":
                return False
        elif (
            (link.lower_ == "for" and head.lemma_ in GRAMMAR["seeking"] | GRAMMAR["wanting"])
            or _is_unreal(head)
            or (head.lemma_ in GRAMMAR["wanting"] and link.dep_ in ("dobj", "xcomp", "ccomp"))
        ):
            return True
    return False


def _is_request(verb: Token) -> bool:
    return verb.tag_ == "VB" and verb.lemma_ in GRAMMAR["requesting"] and not children(verb, "nsubj", "aux")


def _is_intended(verb: Token) -> bool:
    return verb.dep_ in ("xcomp", "ccomp") and verb.head.lemma_ in GRAMMAR["intending"]


def _is_unreal(verb: Token) -> bool:
    return _is_intended(verb) or (is_verb(verb) and (is_negated(verb) or _is_supposed(verb)))


def _is_supposed(verb: Token) -> bool:
    is_question = verb.dep_ == "ROOT" and verb.sent[-1].text == "?"
    has_modal = any(aux.lower_ in GRAMMAR["modals"] for aux in children(verb, "aux"))
    return is_question or has_modal or any(mark.lower_ in GRAMMAR["conditions"] for mark in children(verb, "mark"))
