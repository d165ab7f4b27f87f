"""Cuts a page into words, and finds its names and its speech before the parser sees it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc, Token

from taletorium.graph import kinds
from taletorium.graph.titles import find_titles

_DOUBLE_QUOTES = r'[“«„][^“”«»"]*[”»“"]?|"[^"“”]*["”]?'
_CARRIED_OVER = r'\A[^"“”«„]*[^\s\w"“”«„(:-]["”](?!\w)'  # the page begins in the middle of a speech
_SINGLE_QUOTES = r"(?<![\w.,!?])['‘](?=\w)(?!(?:tis|twas|em|til)\b)(?:[^'‘’]|(?<=\w)['’](?=\w))*?[^\w\s]['’](?!\w)"
_UNQUOTED = (  # I am lost, thought the frog.
    r"(?:\A|(?<=[.!?] ))(?=[^.!?]*\b(?:I|me|my|we)\b)\w[^.!?\"“”‘]*,(?= (?:said|thought|cried|asked|sighed) (?!I\b))"
)
_SPEECH = re.compile(f"{_CARRIED_OVER}|{_DOUBLE_QUOTES}|{_SINGLE_QUOTES}|{_UNQUOTED}", re.IGNORECASE)
_HYPHENATED = re.compile(r"(?<![\w-])[a-z]+(?:-[a-z]+)+(?![\w-])")
_QUOTE_MARKS = "\"“”«»„'‘’"
_PLAIN = str.maketrans("’‘—–…", "''--.")
_COMPOUNDS = sorted(kind for kind in kinds.DOODLE_KINDS if " " in kind)
# The tagger knows these well. They stand in for words that it may never have seen.
NAME_STAND_IN, NOUN_STAND_IN, _TITLE_STAND_IN = "Peter", "rabbit", "something"


@dataclass
class Word:
    """A word as the parser is shown it, with where and how the page has it."""

    start: int
    end: int
    shown: str
    tag: str = ""
    name: str = ""
    noun: str = ""  # the lower-case noun that the page has, where another is shown
    speech: int = 0  # which of the page's quotations it is in, from 1
    starts_line: bool = False  # verse gives every line a capital
    is_lifted: bool = False  # its quotation was part of a sentence of narration
    is_capitalised: bool = False  # a common noun with a capital, as in "the Wind"

    def stand_in_for(self, noun: str) -> None:
        is_plural = kinds.singular(noun) != noun and noun not in kinds.DOODLE_KINDS
        self.noun, self.shown, self.tag = noun, NOUN_STAND_IN + "s" * is_plural, "NN" + "S" * is_plural


def word_of(token: Token) -> Word:
    word: Word = token.doc.user_data["words"][token.i]
    return word


def excerpt_around(token: Token, reach: int) -> str:
    """The token's sentence as the page has it, without the words that lie more than `reach` characters away."""
    middle = word_of(token).start
    near = [word for word in map(word_of, token.sent) if middle - reach <= word.start and word.end <= middle + reach]
    text: str = token.doc.user_data["text"]
    return text[min(word.start for word in near) : max(word.end for word in near)]


def split_words(nlp: Language, text: str, names: Iterable[str], known_kinds: Iterable[str]) -> list[Word]:
    """The page's words, with a first guess at their tags. Each title, known name or compound is one word."""
    text, titles = _without_titles(text)
    terms = [*titles, *_find_terms(text, names, known_kinds)]
    quotations = [match.span() for match in _SPEECH.finditer(text)]
    plain = list(_plain(text))
    for start, end in quotations:
        for edge in (start, end - 1):
            plain[edge] = " " if text[edge] in _QUOTE_MARKS else plain[edge]
    for term in terms:
        plain[term.start : term.end] = " " * (term.end - term.start)
    tokens = (token for token in nlp.tokenizer("".join(plain)) if not token.is_space)
    words = sorted([*terms, *(_word(token.idx, token.text) for token in tokens)], key=lambda word: word.start)
    for word in words:
        word.starts_line = text[: word.start].rstrip(" ").endswith("\n")
        word.speech = next((n for n, (start, end) in enumerate(quotations, 1) if start <= word.start < end), 0)
    _tag(nlp, words)
    return words


def _without_titles(text: str) -> tuple[str, list[Word]]:
    """Blanks each title, and gives a word for it. A full stop inside the quotation marks may end the sentence too."""
    words = []
    for start, end in list(find_titles(text)):
        ends_sentence = text[end - 2] in ".!?" and not text[end:].lstrip()[:1].islower()
        words.append(Word(start, end - ends_sentence, _TITLE_STAND_IN))
        text = text[:start] + ("." * ends_sentence).rjust(end - start) + text[end:]
    return text, words


def _plain(text: str) -> str:
    """The same length as the text, without the emoji, markup and control characters that confuse the parser."""
    kept = (c if unicodedata.category(c)[0] in "LMNP" and c not in "_*\ufe0f" else " " for c in text.translate(_PLAIN))
    return "".join(kept)


def _word(start: int, text: str) -> Word:
    """ "THE OWL" is read as "the owl"."""
    is_shouted = len(text) > 1 and text.isupper()
    return Word(start, start + len(text), text.lower() if is_shouted else text)


def _find_terms(text: str, names: Iterable[str], known_kinds: Iterable[str]) -> Iterator[Word]:
    """Names, and the kinds that the tokeniser would cut up, the longest first."""
    terms = [(name, True) for name in names if name.strip()]
    terms += [(kind, False) for kind in (*known_kinds, *_COMPOUNDS) if kind and not kind.isalpha()]
    taken: set[int] = set()
    for term, is_name in sorted(terms, key=lambda term: -len(term[0])):
        for match in re.finditer(_pattern(term, is_name), text, re.IGNORECASE):
            is_common_word = is_name and match[0][0].islower() and not term[0].islower()  # "will" is not Will
            if not is_common_word and taken.isdisjoint(range(*match.span())):
                taken.update(range(*match.span()))
                word = Word(*match.span(), NAME_STAND_IN, name=term if is_name else "")
                if not is_name:
                    word.stand_in_for(term + "s" * bool(match["plural"]))
                yield word
    for match in _HYPHENATED.finditer(text):
        if taken.isdisjoint(range(*match.span())) and (noun := kinds.compound(match[0])):
            word = Word(*match.span(), noun)
            word.stand_in_for(noun)
            yield word


def _pattern(term: str, is_name: bool) -> str:
    spellings = dict.fromkeys((term, unicodedata.normalize("NFC", term), unicodedata.normalize("NFD", term)))
    forms = (r"[\s-]+".join(map(re.escape, spelling.split())) for spelling in spellings)
    either = re.sub("['’]", "['’]", "|".join(forms))
    return rf"(?<!\w)(?:{either}){'' if is_name else '(?P<plural>e?s)?'}(?!\w)"


def _tag(nlp: Language, words: list[Word]) -> None:
    doc = Doc(nlp.vocab, [word.shown for word in words])
    for word, token in zip(words, nlp(doc, disable=["parser", "attribute_ruler", "lemmatizer"]), strict=True):
        word.tag = word.tag or ("NNP" if word.name else token.tag_)
