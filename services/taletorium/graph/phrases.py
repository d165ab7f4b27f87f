"""Reads each noun phrase: what it names, how many, and whether the reader should know it already."""

from dataclasses import dataclass

from spacy.tokens import Token

from taletorium.graph import kinds
from taletorium.graph.reality import Reality, reality_of
from taletorium.graph.syntax import (
    SUBJECTS,
    antecedent,
    children,
    first_of_list,
    governing_verb,
    is_verb,
    role,
    verb_phrase,
    written,
)
from taletorium.graph.tokens import word_of
from taletorium.graph.words import ADVERBS_OF_PLACE, GRAMMAR, NOUNS, NUMBERS, PRONOUNS, SIDES, SIZES
from taletorium.shared import lexicon
from taletorium.shared.colors import COLORS
from taletorium.shared.lexicon import NounClass
from taletorium.shared.limits import NAME_CHARACTERS

_PICKERS = (GRAMMAR["ordinals"] | GRAMMAR["eldest"] | GRAMMAR["youngest"] | {"other"}) - {"last"}
_LONGEST_PHRASE = 7
_MANY = 3  # how many are drawn for "a hundred"


@dataclass(frozen=True)
class Phrase:
    token: Token
    span: tuple[int, int]
    reality: Reality
    pronoun: str = ""  # "he", "she", "it", "they", "i", "we", "you" or "everyone"
    kind: str = ""
    name: str = ""
    is_plural: bool = False
    count: int = 0  # 0 where the text gives no number
    is_definite: bool = True
    is_other: bool = False  # "another duck", "the other duck"
    traits: tuple[str, ...] = ()
    acts: bool = False  # it speaks, or a fable gives it a capital and makes it a subject

    @property
    def is_distinct(self) -> bool:
        return self.is_other or any(map(tells_apart, self.traits))


def tells_apart(trait: str) -> bool:
    return trait in COLORS or trait in SIZES or trait in GRAMMAR["ages"] or trait in GRAMMAR["ordinals"]


def read_phrase(token: Token, known_kinds: frozenset[str]) -> Phrase | None:
    """The phrase that this token heads, if it may name something to draw."""
    word = word_of(token)
    if token.lower_ in PRONOUNS:
        reality = reality_of(token, is_indefinite=False)
        return Phrase(token, (word.start, word.end), max(reality, Reality.THOUGHT), PRONOUNS[token.lower_])
    if is_adverb_of_place(token):
        return Phrase(token, (word.start, word.end), max(reality_of(token, is_indefinite=False), Reality.THOUGHT), "it")
    if _is_elliptic(token):
        return _elliptic_phrase(token)
    if not word.name and not _is_head_noun(token) and not _is_known_modifier(token, known_kinds):
        return None
    noun = _compound(token) if word.noun or not word.name else ""
    is_plural = not word.name and _is_plural(token, noun)
    kind = (kinds.singular(noun) if is_plural else noun)[:NAME_CHARACTERS]
    acts = _acts(token)
    if not (word.name or acts or kind in known_kinds or noun in known_kinds or _is_doodle(token, kind)):
        return None
    whole = _portion_of(token) or token
    modifiers = [written(modifier) for modifier in _modifiers(token)] + [whole.lemma_] * (whole != token)
    determiners = [written(child) for child in children(whole, "det", "predet")]
    is_definite = _is_definite(token, whole, determiners)
    count = _count(token, whole) if is_plural else 1
    return Phrase(
        token,
        _span(token),
        reality_of(whole, not is_definite),
        kind=kind,
        name=word.name[:NAME_CHARACTERS],
        is_plural=is_plural and kind not in NOUNS["collective"] and not is_one_of(token),
        count=count,
        is_definite=is_definite,
        is_other=not GRAMMAR["contrasting"].isdisjoint(determiners + modifiers),
        traits=tuple(modifier[:NAME_CHARACTERS] for modifier in modifiers if modifier not in kind.split()),
        acts=acts,
    )


def is_adverb_of_place(token: Token) -> bool:
    """ "Climbed inside" is "climbed inside it"."""
    is_bare = token.dep_ in ("advmod", "prep", "acomp", "prt") and not token.n_rights and is_verb(token.head)
    return token.lower_ in ADVERBS_OF_PLACE and is_bare and not children(token.head, "acomp", "oprd")


def _is_elliptic(token: Token) -> bool:
    """ "The youngest", "the other", "a green one" and "one lived in a shoe" leave their noun out."""
    determiners = [child.lower_ for child in children(token, "det")]
    if token.lower_ == "one":
        is_described = any(
            child.lower_ in COLORS or child.lower_ in SIZES or child.lower_ in _PICKERS for child in token.lefts
        )
        return is_described or (token.dep_ == "nsubj" and not list(token.children) and token.head.tag_ == "VBD")
    return (
        token.lower_ in _PICKERS
        and determiners == ["the"]
        and role(token) in (*SUBJECTS, "dobj", "pobj")
        and not of_object(token)
    )


def _elliptic_phrase(token: Token) -> Phrase:
    """It has no kind: the reader supplies that."""
    traits = (*(written(modifier) for modifier in _modifiers(token)), token.lower_)
    is_definite = not any(child.lower_ in ("a", "an") for child in children(token, "det"))
    reality = reality_of(token, not is_definite)
    return Phrase(token, _span(token), reality, is_definite=is_definite, is_other="other" in traits, traits=traits)


def of_object(token: Token) -> Token | None:
    """ "Cheese" for "piece" in "a piece of cheese"."""
    found = (noun for prep in children(token, "prep") if prep.lower_ == "of" for noun in children(prep, "pobj"))
    return next(found, None)


def is_portion(token: Token) -> bool:
    """Whether it only measures out the noun after "of"."""
    is_measure = token.lemma_ in NOUNS["portions"] or token.like_num or token.lower_ in ("some", "all", "both", "each")
    if word_of(token).noun or not (whole := of_object(token)):
        return False
    is_a_mass = token.lemma_ in NOUNS["masses"] and not (word_of(whole).name or children(whole, "det", "poss"))
    return is_measure or token.lemma_ in SIDES or (is_a_mass and token.left_edge.lower_ in ("a", "an"))


def _is_a_facet(noun: str) -> bool:
    """ "The back" is also a footballer, and "the edge" a made thing, but never in a tale."""
    return noun in NOUNS["facets"] or (noun in SIDES and not kinds.is_thing(noun))


def core(token: Token) -> Token:
    """The word that names the thing: "cheese" for "a piece of cheese", and the antecedent for "who"."""
    token = antecedent(token)
    whole = of_object(token) if is_portion(token) else None
    return core(whole) if whole else token


def _portion_of(token: Token) -> Token | None:
    whole = token.head.head
    return whole if of_object(whole) == token and is_portion(whole) and not children(token, "det", "poss") else None


def is_one_of(token: Token) -> bool:
    return token.head.lower_ == "of" and token.head.head.lower_ == "one"


def _is_head_noun(token: Token) -> bool:
    """ "Pond" in "the duck pond". A compound whose head is no noun is the parser's mistake: "the frog hops"."""
    if token.pos_ not in ("NOUN", "PROPN") and not word_of(token).noun:
        return False
    is_fable_noun = word_of(token).is_capitalised and not word_of(token.head).is_capitalised
    is_modifier = (
        not is_fable_noun and token.dep_ in ("compound", "amod", "nmod", "npadvmod") and 0 < token.head.i - token.i <= 3
    )
    is_hyphenated = (
        token.i + 1 < len(token.doc)
        and token.nbor().tag_ == "HYPH"
        and word_of(token.nbor()).start == word_of(token).end
    )
    return (
        not (is_modifier and token.head.pos_ in ("NOUN", "PROPN", "ADJ") and token.head.lower_ not in COLORS)
        and not is_hyphenated
        and not is_portion(token)
    )


def _is_known_modifier(token: Token, known_kinds: frozenset[str]) -> bool:
    """The child's boat is in "the boat race", but the cast's duck is not in "the duck pond"."""
    return word_of(token).noun in known_kinds and not kinds.is_thing(kinds.singular(written(token.head)))


def _compound(token: Token) -> str:
    """ "Lily pad" and "polar bear" are kinds; "picnic basket" is a basket and "brown bear" a bear."""
    noun = written(token)
    if token.i and token.nbor(-1).head == token:
        before = token.nbor(-1)
        is_description = written(before) in COLORS or written(before) in SIZES or written(before) in GRAMMAR["ages"]
        is_species = kinds.class_of(noun) is NounClass.ANIMAL or kinds.class_of(written(before)) is NounClass.PLANT
        is_compound = (before.dep_ == "compound" or (before.dep_ == "amod" and is_species)) and not is_description
        if is_compound and (both := kinds.compound(f"{written(before)} {noun}")):
            return both
    return noun


def _is_plural(token: Token, noun: str) -> bool:
    has_number = any(number.lower_ not in ("one", "1") for number in children(token, "nummod"))
    may_be_plural = kinds.singular(noun) != noun or noun in NOUNS["own_plurals"]
    is_tagged = token.tag_ in ("NNS", "NNPS") and may_be_plural
    has_article = any(article.lower_ in ("a", "an") for article in children(token, "det"))
    is_only_plural = not lexicon.is_noun(noun) and kinds.singular(noun) != noun
    return has_number or is_only_plural or (is_tagged and not (has_article and lexicon.is_noun(noun)))


def _acts(token: Token) -> bool:
    """ "The Wind said"; "the teapot sighed"; "the runner replied"."""
    if word_of(token).is_capitalised and written(token) in NOUNS["also_animals"]:
        return True
    if role(token) != "nsubj" or word_of(token).speech or _is_a_facet(written(token)):
        return False
    verb, noun = first_of_list(token).head, written(token)
    speaks = verb.lemma_ in GRAMMAR["personifying"]
    is_text = not {"written communication", "sign", "label", "map", "voice"}.isdisjoint(kinds.lineage(noun))
    is_personified = word_of(token).is_capitalised and kinds.class_of(noun) not in (NounClass.GROUP, NounClass.LOCATION)
    is_thing = kinds.is_thing(kinds.singular(noun))
    if not speaks:
        return is_personified and not is_thing and noun not in NOUNS["not_things"]
    may_be_someone = token.tag_ == "NN" and any(sense.noun_class.is_being for sense in lexicon.senses(noun))
    is_a_spirit = may_be_someone and verb.lemma_ in GRAMMAR["speaking"] and token.left_edge.lower_ == "the"
    return not is_text and (is_thing or is_a_spirit or (is_personified and noun not in NOUNS["not_things"]))


def _is_doodle(token: Token, kind: str) -> bool:
    determiners = [child.lower_ for child in children(token, "det")]
    if _is_handled(token, kind):
        return True
    if kind in NOUNS["not_things"] or (f"{token.head.lemma_} {kind}" in GRAMMAR["idioms"] and "the" not in determiners):
        return False
    if kind in NOUNS["loose_parts"]:
        return bool(determiners) and not of_object(token)
    if token.dep_ == "npadvmod" and not kinds.is_being(kind):
        return False
    if kinds.class_of(kind) is None and kind not in kinds.DOODLE_KINDS:
        return _is_invented_thing(token, kind, determiners)
    is_bare = not children(token, "det", "poss", "nummod") and token.tag_ == "NN"
    if not determiners and _is_a_noise(token):
        return False
    if is_bare and token.dep_ == "pobj" and token.head.lower_ in GRAMMAR["figurative"] and not kinds.is_being(kind):
        return False
    is_material = token.head.lower_ == "of" and not is_portion(token.head.head)
    return kinds.is_thing(kind) and not (is_bare and (is_material or kind in ("wood", "glass", "present", "fire")))


def _is_a_noise(token: Token) -> bool:
    """ "Rumble, whistle, went the wall"; "the clock went bong"."""
    before, after = token.doc[token.sent.start : token.i], token.doc[token.i + 1 : token.sent.end]
    following = [word.lower_ for word in after if word.tag_ not in (",", "NN", "NNP", "UH")]
    is_fronted = following[:1] == ["went"] and following[1:2] in (["the"], ["his"], ["her"], ["its"])
    return is_fronted or (len(before) > 0 and before[-1].lower_ == "went")


def _is_handled(token: Token, kind: str) -> bool:
    """ "Carried a staff", "picked up a block": what is handled is a made thing, if the word has such a sense."""
    is_handled = role(token) == "dobj" and verb_phrase(first_of_list(token).head) in GRAMMAR["handling"]
    has_article = any(child.lower_ in ("a", "an", "the") for child in children(token, "det"))
    is_made = any(sense.noun_class is NounClass.ARTIFACT for sense in lexicon.senses(kind))
    is_a_part = kind in NOUNS["portions"] or (_is_a_facet(kind) and token.left_edge.lower_ == "the")
    return is_handled and has_article and is_made and not is_a_part and kind != "thing"


def _is_invented_thing(token: Token, kind: str, determiners: list[str]) -> bool:
    """ "A snorfle hopped by" is drawn; "landed with a flump" and "gave a parp" are sounds."""
    verb = governing_verb(token)
    is_sound = (
        token.head.lower_ == "with"
        or role(token) in ("attr", "ROOT")
        or (role(token) not in SUBJECTS and verb and verb.lemma_ in GRAMMAR["sounding"])
    )
    return bool(determiners) and kind.isalpha() and not is_sound and not kind.endswith(("ing", "ness", "est", "ful"))


def _modifiers(token: Token) -> list[Token]:
    """ "Blue" and "gold" in "a blue and gold dragon"."""
    found = children(token, "amod", "compound", "nmod")
    found += [other for modifier in found for other in modifier.subtree if other.dep_ in ("conj", "amod", "compound")]
    return sorted({modifier for modifier in found if not word_of(modifier).name}, key=lambda modifier: modifier.i)


def _is_definite(token: Token, whole: Token, determiners: list[str]) -> bool:
    if word_of(token).name or children(whole, "poss") or not GRAMMAR["definite"].isdisjoint(determiners):
        return True
    first = first_of_list(whole)
    shares_article = first != whole and not determiners and not children(whole, "nummod")
    if shares_article:
        return any(child.lower_ == "the" or child.dep_ == "poss" for child in children(first, "det", "poss"))
    return any(number.lower_ == "one" for number in children(token, "nummod")) and not determiners


def _count(token: Token, whole: Token) -> int:
    numbers = [*children(token, "nummod"), *children(token, "amod", "det"), whole]
    for number in numbers:
        is_digits = number.text.isascii() and number.text.isdigit() and len(number.text) < 3
        count = int(number.text) if is_digits else NUMBERS.get(number.lower_, 0)
        if number.lemma_ == "pair" and not kinds.is_being(kinds.singular(written(token))):
            return 1
        if count or number.like_num:
            return count if 0 < count <= max(NUMBERS.values()) and not children(number, "compound") else _MANY
    return 0


def _span(token: Token) -> tuple[int, int]:
    """From the article to the noun."""
    lefts = [left for left in token.lefts if left.dep_ in ("det", "poss", "amod", "compound", "nummod", "nmod")]
    first = min((left.left_edge.i for left in lefts), default=token.i)
    word = word_of(token)
    start = word_of(token.doc[first]).start if token.i - first < _LONGEST_PHRASE else word.start
    return min(start, word.start), word.end
