"""Mends the mistakes that the parser makes again and again in tales."""

from spacy.tokens import Doc, Token

from taletorium.graph import kinds
from taletorium.graph.syntax import SUBJECTS, children, is_verb, written
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR
from taletorium.shared.colors import COLORS

_INTRANSITIVE = GRAMMAR["resting"] | GRAMMAR["moving"] | GRAMMAR["lodging"] | {"grow", "dwell", "shine"}


def repair(doc: Doc) -> None:
    for token in reversed(doc):
        for rule in _RULES:
            rule(token)


def _restore_noun(word: Token) -> None:
    """In "hung a woolly scarf", the tagger may see an adjective where the parser sees an object."""
    is_argument = word.dep_ in ("nsubj", "dobj", "pobj", "attr") and word.left_edge.lower_ in ("a", "an")
    if word.pos_ == "ADJ" and is_argument and word.lower_ not in COLORS and kinds.is_thing(word.lower_):
        word.pos_, word.tag_ = "NOUN", "NN"


def _restore_verb(verb: Token) -> None:
    """ "The kangaroo baked cookies" is a clause, not a kind of cookie."""
    thing = verb.head
    if verb.tag_ not in ("VBN", "VBD") or verb.dep_ not in ("compound", "amod") or thing.dep_ != "ROOT" or not verb.i:
        return
    doer = verb.nbor(-1)
    if doer.sent == verb.sent and thing.pos_ == "NOUN" and (word_of(doer).name or kinds.is_being(written(doer))):
        verb.head, verb.dep_, verb.tag_ = verb, "ROOT", "VBD"
        thing.head, thing.dep_ = verb, "dobj"
        doer.head, doer.dep_ = verb, "nsubj"


def _restore_inverted_subject(verb: Token) -> None:
    """In "beside the well lay a bucket", the parser takes the subject for an object."""
    if not is_verb(verb) or children(verb, *SUBJECTS, "expl") or verb.lemma_ not in _INTRANSITIVE:
        return
    is_fronted = any(
        word.dep_ in ("prep", "advmod") and word.lower_ not in ("then", "so", "soon") for word in verb.lefts
    )
    has_ground = any(word.dep_ == "pobj" for left in verb.lefts for word in left.subtree)
    if is_fronted and (verb.dep_ == "ROOT" or has_ground):
        for noun in children(verb, "dobj", "attr")[:1]:
            noun.dep_ = "nsubj"
            for other in children(verb, "appos"):
                other.head, other.dep_ = noun, "conj"


def _restore_clause(noun: Token) -> None:
    """ "As an ass was walking" is no simile."""
    mark, verb = noun.head, noun.head.head
    is_lost = noun.dep_ == "pobj" and mark.lower_ == "as" and verb.i > noun.i and not children(verb, *SUBJECTS)
    if is_lost and is_verb(noun.nbor()) and is_verb(verb):
        noun.head, noun.dep_, mark.dep_ = verb, "nsubj", "mark"


def _restore_object(noun: Token) -> None:
    """The parser may read "climbed a hill" as it reads "waited an hour"."""
    follows_verb = noun.head.pos_ == "VERB" and noun.left_edge.i == noun.head.i + 1 and noun.left_edge.pos_ == "DET"
    if noun.dep_ == "npadvmod" and follows_verb and kinds.is_thing(word_of(noun).noun or noun.lemma_):
        noun.dep_ = "dobj"


def _rejoin_list(subject: Token) -> None:
    """In "the knight, the dragon and the princess had tea", the parser may lose the knight."""
    start = subject.left_edge.i
    if subject.dep_ != "nsubj" or not subject.conjuncts or start < subject.sent.start + 2:
        return
    before, comma, verb = subject.doc[start - 2], subject.doc[start - 1], subject.head
    is_loose = before.head.head == verb if before.dep_ == "appos" else before.head == verb and before.pos_ != "VERB"
    is_being = word_of(before).name or kinds.is_being(word_of(before).noun or before.lower_)
    if comma.text == "," and is_loose and is_being:
        before.dep_ = "conj" if before.dep_ == "appos" else "nsubj"
        subject.head, subject.dep_ = before, "conj"


def _free_object(noun: Token) -> None:
    """ "Sent a postcard home" is about no kind of home."""
    home = noun.head
    if noun.dep_ == "compound" and home.lower_ == "home" and home.dep_ == "dobj" and kinds.is_thing(written(noun)):
        _take_place(noun, home)
        home.head, home.dep_ = noun.head, "advmod"


def _rejoin_compound(noun: Token) -> None:
    """ "The bread bin" is one thing."""
    first = noun.head
    is_plain = not (word_of(first).name or word_of(noun).name)
    if noun.dep_ == "appos" and first.i == noun.i - 1 and first.tag_ == "NN" and first.dep_ != "ROOT" and is_plain:
        _take_place(noun, first)
        first.head, first.dep_ = noun, "compound"


def _take_place(token: Token, head: Token) -> None:
    """Puts a word where its own head is, with that head's other children."""
    others = [child for child in head.children if child != token]
    token.head, token.dep_ = head.head, head.dep_
    for child in others:
        child.head = token


def _restore_particle(on: Token) -> None:
    """In "tried on a hat" and "put it on", nothing is on anything."""
    verb = on.head
    if on.lower_ != "on" or on.dep_ not in ("prep", "advmod") or f"{verb.lemma_} on" not in GRAMMAR["dressing"]:
        return
    nouns = children(on, "pobj")
    if not nouns or (not children(verb, "dobj", "nsubjpass") and on.i == verb.i + 1 and verb.lemma_ in ("put", "try")):
        on.dep_ = "prt"
        for noun in nouns:
            noun.head, noun.dep_ = verb, "dobj"


def _end_simile(prep: Token) -> None:
    """In "ran like a hare to the mill" and "slept like a log in her cot", the mill and the cot are real."""
    if prep.dep_ != "prep" or prep.head.dep_ != "pobj" or prep.head.head.lower_ not in ("like", "as"):
        return
    verb = next(filter(is_verb, prep.ancestors), None)
    is_owned = prep.lower_ in GRAMMAR["locating"] and any(children(noun, "poss") for noun in prep.children)
    if verb and (is_owned or (prep.lower_ in GRAMMAR["routes"] and verb.lemma_ in GRAMMAR["moving"])):
        prep.head = verb


def _lift_subject(subject: Token) -> None:
    """In "a stranger came bounding", the parser may hang the subject on what it takes for an auxiliary."""
    if subject.dep_ == "nsubj" and subject.head.dep_ in ("aux", "auxpass"):
        subject.head = subject.head.head


_RULES = (
    _restore_noun,
    _restore_verb,
    _restore_object,
    _restore_inverted_subject,
    _restore_clause,
    _rejoin_list,
    _free_object,
    _rejoin_compound,
    _restore_particle,
    _end_simile,
    _lift_subject,
)
