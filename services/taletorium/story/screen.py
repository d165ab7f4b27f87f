"""Keeps words that are unfit for children out of a tale. It matches whole words, so 'Dickon' and 'grape' pass."""

import re
import tomllib
import unicodedata
from pathlib import Path

_LISTS = tomllib.loads((Path(__file__).parent / "data/unfit_words.toml").read_text(encoding="utf-8"))
_DISGUISES = str.maketrans("013457@$", "oieastas")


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


def is_fit(text: str, is_page: bool = False) -> bool:
    return not any(
        _NEVER.search(reading) or (not is_page and _HARSH.search(reading))
        for reading in (_INNOCENT.sub("", reading) for reading in _readings(text))
    )


def _readings(text: str) -> set[str]:
    """The text in plain letters, and again with the usual disguises off: digits, drawn-out letters and spacing."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text.casefold()) if unicodedata.category(c) not in ("Mn", "Cf")
    )
    undisguised = re.sub(
        r"\S*[a-z]\S*", lambda word: re.sub(r"!(?=[a-z])", "i", word[0].translate(_DISGUISES)), letters
    )
    plain = {
        re.sub(r"[^a-z]+", " ", form) for form in (letters, undisguised, re.sub(r"(?<=[a-z])\*(?=[a-z])", "u", letters))
    }
    joined = {re.sub(r"\b(?:[a-z] ){2,}[a-z]\b", lambda run: run[0].replace(" ", ""), form) for form in plain}
    return plain | joined | {re.sub(r"([a-z])\1{2,}", kept, form) for form in plain for kept in (r"\1", r"\1\1")}
