"""Questions about a dependency tree that several rules ask."""

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.tokens import word_of
from taletorium.graph.words import GRAMMAR

SUBJECTS = ("nsubj", "nsubjpass")
ROLES = ("subject", "lesser subject", "object", "after preposition", "owner", "other")
RELATIVES = ("who", "which", "that", "whom", "whose")


def children(token: Token, *deps: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in deps]


def written(token: Token) -> str:
    """The page's own word, in lower case."""
    return word_of(token).noun or token.lower_


def is_verb(token: Token) -> bool:
    return token.pos_ in ("VERB", "AUX")


def joined(tokens: list[Token]) -> list[Token]:
    """ "A lamp, a key and a pear" from "a lamp". The parser often takes a list for appositions."""
    found = []
    for token in tokens:
        listed = [child for child in children(token, "conj", "appos") if is_listed(child)]
        found += [token, *joined(listed)]
    return found


def is_listed(token: Token) -> bool:
    if token.dep_ == "appos":
        is_exception = token.left_edge.lower_ in ("only", "just")  # "no sword, only a spoon"
        return (is_exception or bool(children(token, "conj", "cc"))) and not word_of(token.head).name
    return token.dep_ == "conj" and not is_verb(token) and not is_verb(token.head)


def first_of_list(token: Token) -> Token:
    return first_of_list(token.head) if is_listed(token) else token


def role(token: Token) -> str:
    return first_of_list(token).dep_


def plain_role(token: Token) -> str:
    """One of `ROLES`."""
    first = first_of_list(token)
    if first.dep_ in SUBJECTS:
        is_main = all(link.dep_ in ("ROOT", "conj") for link in first.ancestors)
        return "subject" if is_main else "lesser subject"
    if first.dep_ in ("attr", "dobj") and children(first.head, "expl"):
        return "subject"
    return {"dobj": "object", "dative": "object", "pobj": "after preposition", "poss": "owner"}.get(first.dep_, "other")


def verb_phrase(verb: Token) -> str:
    """ "Pick up" for "picked it up"."""
    return " ".join([verb.lemma_.lower(), *(particle.lower_ for particle in children(verb, "prt")[:1])])


def antecedent(token: Token) -> Token:
    """ "The owl" for "who" in "the owl who lived there"; any other token is itself."""
    if token.lower_ in RELATIVES:
        return next((clause.head for clause in token.ancestors if clause.dep_ == "relcl"), token)
    return token


def subjects(verb: Token) -> list[Token]:
    """Its own subjects, or those that it shares: "The cat found a hat and wore it"."""
    if own := children(verb, *SUBJECTS):
        return joined([antecedent(subject) for subject in own])
    if verb.dep_ == "acl" and verb.tag_ == "VBG" and verb.head.head.lower_ in ("with", "in"):
        wearer = verb.head.head.head  # "a girl with an umbrella standing on a bridge"
        if kinds.is_being(written(wearer)) and not is_verb(wearer) and not kinds.is_being(written(verb.head)):
            return [wearer]
    if verb.dep_ == "acl" and role(verb.head) == "ROOT" and (verb.tag_ != "VBG" or not children(verb, "dobj")):
        return joined([first_of_list(verb.head)])  # the parser missed the main verb in "lambs and ducks played"
    if verb.dep_ in ("acl", "relcl"):
        return [verb.head]
    if children(verb, "expl"):
        return joined(children(verb, "attr", "dobj"))
    if verb.dep_ == "xcomp" and verb.head.lemma_ != "promise" and (asked := children(verb.head, "dobj")):
        return joined(asked)
    if verb.dep_ == "advcl" and verb.tag_ == "VBG" and verb.head.lemma_ in ("see", "find", "meet"):
        seen = [noun for noun in children(verb.head, "dobj") if noun.i < verb.i]
        return joined(seen) or subjects(verb.head)
    if verb.dep_ == "advcl" and verb.tag_ == "VBG" and verb.i > verb.head.i + 2 and verb.nbor(-1).text == ",":
        being = verb.nbor(-2)  # "it shone on a ladybird, sitting on a rock"
        if verb.lemma_ in GRAMMAR["resting"] and being.dep_ in ("dobj", "pobj") and kinds.is_being(written(being)):
            return [being]
    if verb.dep_ in ("conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "dep", "ccomp", "dobj", "pobj"):
        return subjects(verb.head)
    return []


def objects(verb: Token) -> list[Token]:
    """ "The hat" is an object of "wore" in "the hat that she wore" and in "the hat she wore"."""
    found = [antecedent(child) for child in children(verb, "dobj")]
    own = children(verb, "nsubj")
    if not found and verb.dep_ == "relcl" and own and own[0].lower_ not in RELATIVES:
        return [] if children(verb, "prep", "advmod", "attr", "acomp", "xcomp") else [verb.head]
    return joined(found)


def governing_verb(token: Token) -> Token | None:
    return next((ancestor for ancestor in token.ancestors if is_verb(ancestor)), None)


def is_negated(verb: Token) -> bool:
    """ "Did not sit", "never sat", "nobody sat"."""
    doers = [word for subject in children(verb, *SUBJECTS) for word in (subject, *children(subject, "preconj", "det"))]
    nobody = any(word.lower_ in ("nobody", "none", "nothing", "neither", "no") for word in doers)
    is_only = any(child.lower_ == "only" for child in verb.children)
    return nobody or (not is_only and any(child.lower_ in GRAMMAR["negations"] for child in children(verb, "neg")))
