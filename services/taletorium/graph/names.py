"""Tells names from capitalised nouns, and folds each name into the noun that goes with it."""

from collections.abc import Mapping

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.vocab import Vocab

from taletorium.graph import kinds
from taletorium.graph.tokens import NAME_STAND_IN, Word
from taletorium.graph.words import NOUNS, PRONOUNS
from taletorium.shared import lexicon
from taletorium.shared.colors import COLORS
from taletorium.shared.given_names import usual_pronoun

_DETERMINERS = ("DT", "PRP$", "CD", "POS")
_MODIFIERS = ("JJ", "JJR", "JJS", "VBN", "HYPH")
_OPENERS = ".!?:-("
_ARTICLES = ("a", "an", "the")
_AFTER_A_NAME = (*_ARTICLES, "who", "my", "please", "however", "too", "meanwhile")
_GIRLS, _BOYS = "Mary Emma Alice Sarah Lucy she", "John Tom Henry David Peter he"
_PLACES = "London France Egypt Rome Scotland city"
_PLACE_MARGIN = 0.1
_NAME_ENDINGS = {
    "she": ("a", "ine", "elle", "ette", "een", "lyn"),
    "he": ("o", "us", "ert", "ald", "rick", "son", "ton"),
}


def mark_names(words: list[Word], known_names: Mapping[str, str], known_kinds: frozenset[str]) -> list[Word]:
    """`known_names` gives each name's kind."""
    words = _join_capitalised(words)
    _repair_nouns(words, known_kinds)
    _repair_verbs(words)
    words = [word for index, word in enumerate(words) if not _is_floating(words, index)]
    return _fold_names(words, known_names, known_kinds)


def guess_gender(name: str) -> str:
    """From a list of given names, or else from the ending. The word vectors cannot tell Alice from Albert."""
    first = name.split()[0].lower()
    by_ending = (gender for gender, endings in _NAME_ENDINGS.items() if first.endswith(endings))
    return usual_pronoun(name) or next(by_ending, "")


def sounds_like_a_place(name: str, vocab: Vocab) -> bool:
    last = name.split()[-1]
    return not usual_pronoun(name) and (
        _nearness(last, _PLACES, vocab)
        > max(_nearness(last, people, vocab) for people in (_GIRLS, _BOYS)) + _PLACE_MARGIN
    )


def _nearness(word: str, others: str, vocab: Vocab) -> float:
    """The mean cosine between word vectors; 0 for a word that has none."""
    vectors = np.array([vocab.get_vector(each) for each in (word, *others.split())])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return float((vectors[1:] @ vectors[0]).mean())


def _join_capitalised(words: list[Word]) -> list[Word]:
    joined: list[Word] = []
    index = 0
    while index < len(words):
        end = index
        while end < len(words) and _is_capitalised(words, end) and words[end].speech == words[index].speech:
            is_hyphenated = end + 2 < len(words) and words[end].end + 1 == words[end + 2].start
            end += 3 if is_hyphenated and words[end + 1].shown == "-" else 1
        joined += _read_run(words[index:end], _follows_determiner(words, index)) if end > index else [words[index]]
        index = max(end, index + 1)
    return joined


def _is_capitalised(words: list[Word], index: int) -> bool:
    """Whether its capital means anything. At the start of a sentence, that takes more evidence."""
    word, lower = words[index], words[index].shown.lower()
    if word.name:
        return True
    if (
        not word.shown[0].isupper()
        or lower.removesuffix("s") in NOUNS["not_names"]
        or lower in NOUNS["not_names"]
        or lower in PRONOUNS
        or word.tag == "UH"
    ):
        return False
    if lower in STOP_WORDS and not (word.tag == "NNP" and lower in ("will", "may", "bill")):
        return False
    before = words[index - 1] if index else None
    if before and not word.starts_line and before.shown[-1] not in _OPENERS and before.speech == word.speech:
        return True
    if not word.tag.startswith(("NN", "VB", "JJ", "FW")) or word.tag in ("VBG", "VBD", "VBN", "NNS"):
        return False
    following = [other.shown for other in words[index + 1 : index + 3]]
    has_epithet = not word.speech and _epithet_end(words, index) is not None
    if _is_noise(following) and not (word.tag == "NNP" and usual_pronoun(word.shown)):
        return False
    acts = index + 1 < len(words) and words[index + 1].tag in ("VBD", "VBZ", "POS", "CC") and word.tag[0] == "N"
    is_plain_noun = lexicon.is_noun(kinds.singular(lower)) and not kinds.is_being(lower)
    is_given_name = lower in NOUNS["given_names"] and word.tag[0] == "N"
    is_stuff = lower in COLORS or kinds.class_of(lower) is lexicon.NounClass.SUBSTANCE  # "Water dripped"
    return (
        (word.tag == "NNP" and not is_stuff)
        or is_given_name
        or has_epithet
        or (acts and not is_plain_noun and not lower.endswith(("thing", "body")))
    )


def _is_noise(following: list[str]) -> bool:
    """What follows the first word in "Bang!", "Ting, ting" and "Pop went the weasel", but not in "Pip, an owl"."""
    first, second = [*following, "", ""][:2]
    is_repeated = first == "," and second.islower() and second not in _AFTER_A_NAME
    return first == "!" or is_repeated or (first, second) == ("went", "the")


def _follows_determiner(words: list[Word], index: int) -> bool:
    """Whether only adjectives stand between it and an article: "a very young, foolish fox"."""
    start = index
    while start and (words[start - 1].tag in _MODIFIERS or (start < index and words[start - 1].tag in ("RB", ","))):
        start -= 1
    before = words[start - 1] if start else None
    return before is not None and before.tag in _DETERMINERS and before.shown.lower() not in ("that", "both", "all")


def _read_run(run: list[Word], has_determiner: bool) -> list[Word]:
    """ "The North Wind" is a noun; "Hans", "Mr. Fox" and "Princess Mabel" are names, the last two with a kind."""
    lower = [word.shown.lower().rstrip(".") for word in run]
    known = next((word.name for word in run if word.name), "")
    is_noun = not known and kinds.class_of(lower[-1]) is not None
    is_plural = is_noun and kinds.singular(lower[-1]) != lower[-1] and kinds.is_thing(kinds.singular(lower[-1]))
    has_title = len(run) > 1 and kinds.is_person(lower[0]) and not kinds.is_being(lower[-1])
    if is_noun and (has_determiner or is_plural) and not has_title:
        for word in run:
            word.shown, word.is_capitalised = word.shown.lower(), True
        return run
    if sum(bool(word.name) for word in run) > 1:
        return run
    named = Word(run[0].start, run[-1].end, NAME_STAND_IN, "NNP", speech=run[0].speech)
    written = [word.shown for word in run]
    if len(run) > 1 and kinds.is_person(lower[0]) and lower[0] not in NOUNS["given_names"] | NOUNS["titles"]:
        named.noun = lower[0]
    if is_noun and kinds.is_being(lower[-1]) and lower[-1] not in NOUNS["given_names"] and "-" not in written:
        named.noun = lower[-1] if not named.noun or not kinds.is_person(lower[-1]) else named.noun
    if len(run) > 1 and named.noun == lower[0]:
        written = written[1:]
    named.name = known or " ".join(written).replace(" - ", "-")
    return [named]


def _repair_nouns(words: list[Word], known_kinds: frozenset[str]) -> None:
    """In "the fly buzzed" and "a giant came", what follows the article is a noun, whatever the tagger thought."""
    for index, word in enumerate(words):
        lower = word.shown.lower()
        if word.name or word.noun or lower in COLORS:
            continue
        if word.tag == "JJ" and not lexicon.is_noun(lower) and kinds.is_being(lower):  # "geese"
            word.stand_in_for(lower)
        if not _follows_determiner(words, index):
            continue
        after = words[index + 1].tag if index + 1 < len(words) else "."
        if after in (",", "CC"):  # "a pebble and a spider", but not "a stone and wooden house"
            after = next((other.tag for other in words[index + 2 :] if other.tag != "CC"), ".").replace("NNP", "DT")
        is_mistagged = word.tag not in ("NN", "NNS") and not after.startswith(("NN", "JJ", "HYPH", "VBN", "VBG", "RB"))
        is_known = kinds.singular(lower) in known_kinds or lower in known_kinds
        is_after_article = words[index - 1].shown.lower() in _ARTICLES or (word.tag == words[index - 1].tag == "JJ")
        if (is_known and (word.tag[0] == "N" or not after.startswith(("NN", "JJ")))) or (
            is_mistagged and (is_after_article or word.is_capitalised) and kinds.is_thing(kinds.singular(lower))
        ):
            word.stand_in_for(lower)


def _repair_verbs(words: list[Word]) -> None:
    """The tagger takes a child's spelling for a noun. In "the cat fownd a hat", its place shows that it is a verb."""
    for subject, word, after in zip(words, words[1:], words[2:], strict=False):
        is_unknown = word.tag == "NN" and word.shown.isalpha() and not word.noun and kinds.class_of(word.shown) is None
        if is_unknown and after.tag in ("IN", "TO", "DT") and (subject.name or kinds.is_being(_noun(subject))):
            word.shown, word.tag = "had" if after.tag == "DT" else "went", "VBD"


def _is_floating(words: list[Word], index: int) -> bool:
    """In "the cat and the hen all ran", the parser takes "all" for the subject."""
    is_between = 0 < index < len(words) - 1 and words[index - 1].tag.startswith("NN") and words[index + 1].tag == "VBD"
    return is_between and words[index].shown in ("all", "both", "each")


def _epithet_end(words: list[Word], index: int, known_kinds: frozenset[str] = frozenset()) -> int | None:
    """Where "owl" is in "Pip the little owl" and in "Pip, a little owl, sang"."""
    following = [word.shown.lower() for word in words[index + 1 : index + 4]]
    has_comma = len(following) == 3 and following[0] == "," and following[1] in _ARTICLES
    if not has_comma and (len(following) < 2 or following[0] != "the"):
        return None
    end = index + 2 + has_comma
    while end + 1 < len(words) and _is_modifier(words[end], words[end + 1]):
        end += 1
    noun = _noun(words[end])
    if has_comma:
        is_closed = end + 2 < len(words) and words[end + 1].shown == "," and words[end + 2].tag in ("VBD", "VBZ")
        return end if is_closed and kinds.is_being(noun) else None
    acts = end + 1 < len(words) and words[end + 1].tag in ("VBD", "VBZ") and not _follows_verb(words, index)
    return end if noun in known_kinds or kinds.is_being(noun) or (acts and kinds.is_thing(noun)) else None


def _is_modifier(word: Word, after: Word) -> bool:
    if word.tag in _MODIFIERS or after.tag == "HYPH":
        return after.tag.startswith(("NN", "JJ", "HYPH", "VBN")) or not kinds.is_being(_noun(word))
    return word.tag in ("NN", "NNP") and after.tag == "NN" and kinds.is_being(_noun(after))


def _follows_verb(words: list[Word], index: int) -> bool:
    return index > 0 and words[index - 1].tag.startswith(("VB", "IN"))


def _noun(word: Word) -> str:
    return word.noun or ("" if word.name else word.shown.lower())


def _fold_names(words: list[Word], known_names: Mapping[str, str], known_kinds: frozenset[str]) -> list[Word]:
    """The parser is shown "the owl" for "Pip the owl" and "the owl Pip", and "an owl" for "an owl named Pip"."""
    dropped: set[int] = set()
    for index, word in enumerate(words):
        if (
            word.shown == "friend"
            and index
            and words[index - 1].tag == "PRP$"
            and (_epithet_end(words, index, known_kinds) or any(after.name for after in words[index + 1 : index + 2]))
        ):
            dropped.update((index - 1, index))  # "her friend the monster", "her friend Otto"
        if not word.name or word.shown != NAME_STAND_IN:
            continue
        known_kind = known_names.get(word.name, "")
        is_recipient = index > 0 and words[index - 1].shown in ("gave", "handed", "showed", "brought", "told", "sent")
        end = _epithet_end(words, index, known_kinds)
        before = index - 1 - (index > 1 and words[index - 1].shown in ("named", "called"))
        before -= before < index - 1 and before > 0 and words[before].shown == ","
        if end is not None and _fits(_noun(words[end]), known_kind, not is_recipient):
            has_commas = words[index + 1].shown == ","
            article = words[index + 1 + has_commas]
            noun, article.start, article.shown = words[end], word.start, "the"
            dropped.update((index, index + 1, end + 1) if has_commas else (index,))
        elif (
            before >= 0
            and before not in dropped
            and _is_named_noun(words, before, index)
            and _fits(_noun(words[before]), known_kind, True)
        ):
            noun, words[before].end = words[before], word.end
            dropped.update(range(before + 1, index + 1))
        else:
            continue
        noun.stand_in_for(_noun(noun))
        noun.name = word.name
    return [word for index, word in enumerate(words) if index not in dropped]


def _is_named_noun(words: list[Word], noun: int, name: int) -> bool:
    if words[noun].tag != "NN" or words[noun].name or words[noun].speech != words[name].speech:
        return False
    if noun < name - 1:
        return kinds.is_thing(_noun(words[noun]))
    is_nameable = kinds.is_being(_noun(words[noun])) or kinds.is_scenery(_noun(words[noun]))
    return is_nameable and _follows_determiner(words, noun)


def _fits(noun: str, known_kind: str, otherwise: bool) -> bool:
    """ "She gave Pip the fish" does not make a fish of Pip the owl."""
    if known_kind in ("", "person", "boy", "girl") and noun != known_kind:
        return otherwise
    return kinds.is_same_kind(noun, known_kind) or kinds.is_short_for(noun, known_kind)
