"""Keeps words that are unfit for children out of a tale. It matches whole words, so 'Dickon' and 'grape' pass."""

import re
import tomllib
import unicodedata
from pathlib import Path

_LISTS = tomllib.loads((Path(__file__).parent / "data/unfit_words.toml").read_text(encoding="utf-8"))
_SIGNS = str.maketrans("013457@$!", "oieastasi")
_LOOK_ALIKES = str.maketrans("аеорсухіѕкαειορυκνıʼ’‘“”", "aeopcyxiskaeiopukvi'''\"\"")
_WORD_WITH_SIGNS = re.compile(r"(?:[a-z0-9@$]|(?<=[a-z])!(?=[a-z]))+")
_STARRED_WORD = re.compile(r"(?<![a-z*#%])[a-z]+[*#%]+[a-z*#%]*")
_SPACED_LETTERS = re.compile(r"\b(?:[a-z] ){2,}[a-z]\b")


def _pattern(words: str) -> re.Pattern[str]:
    def forms(word: str) -> str:
        stem = word.rstrip("*").replace("_", " ")
        if word.endswith("*"):
            return stem + "[a-z]*"
        if stem.endswith("e"):
            return f"{stem}[sd]?" + (f"|{stem[:-1]}ing" if len(stem) > 3 else "")
        return f"{stem}(?:e?s|{stem[-1]}?(?:ed|ing))?"

    return re.compile(rf"\b(?:{'|'.join(map(forms, words.split()))})\b")


_NEVER, _HARSH, _INNOCENT = (_pattern(_LISTS[name]) for name in ("never", "harsh", "innocent"))
_ANYWHERE = re.compile("|".join(_LISTS["anywhere"].split()))
_OFTEN_STARRED = _LISTS["often_starred"].split()


def is_fit(text: str, is_page: bool = False) -> bool:
    """A person's own page may hold the harsh words of an old tale."""
    if _has_starred_word(_plain_letters(text)):
        return False
    return not any(
        _ANYWHERE.search(reading) or _NEVER.search(reading) or (not is_page and _HARSH.search(reading))
        for reading in (_INNOCENT.sub("", reading) for reading in _readings(text))
    )


def undisguised(text: str) -> str:
    """The text in plain small letters, with the digits and signs inside a word read as the letters they look like."""
    return _WORD_WITH_SIGNS.sub(
        lambda word: word[0].translate(_SIGNS) if re.search("[a-z]", word[0]) else word[0], _plain_letters(text)
    )


def _plain_letters(text: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    return "".join(letters).casefold().translate(_LOOK_ALIKES)


def _has_starred_word(text: str) -> bool:
    """Whether some word is a swear word with letters hidden, as in 'f**k'."""
    return any(
        len(word) == len(starred) and all(c in (letter, "*", "#", "%") for c, letter in zip(starred, word, strict=True))
        for starred in set(_STARRED_WORD.findall(text))
        for word in _OFTEN_STARRED
    )


def _readings(text: str) -> set[str]:
    """The text's words as typed, and again with each disguise off: signs, spacing, dots and drawn-out letters."""
    forms = {_plain_letters(text), undisguised(text)}
    forms |= {re.sub(r"(?<=[a-z])[._*-](?=[a-z])", "", form) for form in forms}
    plain = {re.sub(r"[^a-z🖕]+", " ", form) for form in forms}
    # The first of some spaced letters may be a word itself, as in 'a b c d'.
    joined = {
        _SPACED_LETTERS.sub(join, form)
        for form in plain
        for join in (lambda run: run[0].replace(" ", ""), lambda run: run[0][:2] + run[0][2:].replace(" ", ""))
    }
    return plain | joined | {re.sub(r"([a-z])\1{2,}", kept, form) for form in plain for kept in (r"\1", r"\1\1")}
