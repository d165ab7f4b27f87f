"""Puts the cast in the place of the stand-ins for whom open plots, cameos and the small model's sentences are written.

Max is the hero (he), Zoe the second part (she; "her*" as an object), and Kit everyone else. A sentence in square
brackets is told only if there is a Kit. No one else is ever he or she, so each change is exact.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from taletorium.story.kinds import nature_of
from taletorium.story.plots import Character
from taletorium.story.words import capitalized, listed, mend_articles, starts_sentence, with_article

# Each stand-in's pronoun: whose it is, and its forms for a he and for a she.
PRONOUNS = {
    "he": ("Max", "he", "she"),
    "him": ("Max", "him", "her"),
    "his": ("Max", "his", "her"),
    "himself": ("Max", "himself", "herself"),
    "she": ("Zoe", "he", "she"),
    "her*": ("Zoe", "him", "her"),
    "her": ("Zoe", "his", "her"),
    "hers": ("Zoe", "his", "hers"),
    "herself": ("Zoe", "himself", "herself"),
}
MARK = re.compile(
    r"(?P<slot>\{\w+)(?:: (?P<usual>[^}]*))?\}"
    r"|\b(?P<word>Max|Zoe|Kit|(?i:her\*|(?:he|him|his|himself|she|her|hers|herself)\b))(?![a-z])"
    r"(?:(?P<between>(?:'s|(?<=[Hh]is)|(?<=[Hh]er)) (?:own |other )?)(?P<body>hands?|mouth)\b)?"
)
AFTER_A_DESCRIPTION = re.compile(
    r"\b(?:(?:[Aa]n?|[Tt]he) (?:very )?(?:\w+ed|\w{3,}y|small|real)|real|another|no more) $"
)
"""As in "a very tangled Zoe", where she needs no article of her own."""
AFTER_A_POSSESSIVE = re.compile(r"[.,!?:;\"]| (?:and|or|to|in|on|was|were|too|with|for|as|at|all)\b")


@dataclass
class Stage:
    players: Mapping[str, Sequence[Character]]
    """For "Max", "Zoe" and "Kit"."""
    slots: Mapping[str, str] = field(default_factory=dict)
    unmet: set[Character] = field(default_factory=set)
    """Those whose first mention must say what they are. Filling a text takes them out."""
    strangers: frozenset[Character] = frozenset()
    """Those who come in as "a dragon", and not as "the dragon"."""

    def fill(self, text: str) -> str:
        """One pass over the text, so that a child's own words are never taken for marks."""
        text = re.sub(r" ?\[(.*?)\]", r" \1" if self.players.get("Kit") else "", text)
        text = re.sub(r"(?m)^ +", "", text)
        text = re.sub(r"\b(Max|[Hh]e)( [^.!?\"]* both) (?=hands)", r"\1\2 his ", text)
        filled = MARK.sub(lambda mark: self._filled(mark, text[: mark.start()], text[mark.end() :]), text)
        return mend_articles(filled, filter(None, self.slots.values()))

    def _filled(self, mark: re.Match[str], before: str, after: str) -> str:
        if mark["slot"]:
            words = self.slots.get(mark["slot"][1:], mark["usual"] or "")
            return capitalized(words) if starts_sentence(before, after) else words
        owner, for_him, for_her = PRONOUNS.get(mark["word"].lower(), (mark["word"], "", ""))
        if not (members := self.players.get(owner)):
            return mark[0]
        if for_him in ("he", "him") and self._could_be_the_other(owner, before):
            words = members[0].called
            words = capitalized(words) if starts_sentence(before, after) else words
        elif for_him:
            if mark["word"].lower() == "his" and not mark["body"] and AFTER_A_POSSESSIVE.match(after):
                for_her = "hers"
            words = for_him if members[0].pronoun == "he" else for_her
            words = capitalized(words) if mark["word"][0].isupper() else words
        else:
            words = listed(self._mention(member, before, mark[0][3:] + after) for member in members)
            words = capitalized(words) if starts_sentence(before, after) else words
        if not mark["body"]:
            return words
        forms = nature_of(members[0].kind).body_words[mark["body"].rstrip("s")]
        return words + mark["between"] + forms[mark["body"].endswith("s")]

    def _could_be_the_other(self, owner: str, before: str) -> bool:
        """When both have one pronoun, it is heard as whoever began the last sentence that named either."""
        pronouns = [members[0].pronoun for name in ("Max", "Zoe") if (members := self.players.get(name))]
        subjects = re.findall(r"(?:^|[.!?]\"? |\n)[^.!?\n]*?\b(Max|Zoe)\b", re.sub(r'"[^"]*"', '"."', before))
        return len(pronouns) == 2 and pronouns[0] == pronouns[1] and subjects[-1:] not in ([], [owner])

    def _mention(self, member: Character, before: str, after: str) -> str:
        is_spoken = before.rpartition("\n")[2].count('"') % 2 == 1
        if is_spoken and re.search(r'(?:[,.!?] |")$', before) and after[:1] in ",.!?":
            return member.name or member.kind.title()
        if AFTER_A_DESCRIPTION.search(before) or after.startswith("-"):
            return member.word
        if is_spoken or member not in self.unmet:
            return member.called
        self.unmet.remove(member)
        if member in self.strangers and not before.endswith("friend ") and not after.startswith("'s"):
            return with_article(member.described) + (f" called {member.name}" if member.name else "")
        return member.in_full


def with_stand_ins(text: str, cast: Sequence[Character]) -> tuple[str, Character | None]:
    """A child's words with Max for the hero and Zoe for the first other one whom they name; and who that is."""
    forms = {
        form.lower(): member
        for member in reversed(cast)
        for form in (f"{member.name} the {member.kind}".strip(), f"the {member.kind}", member.word)
    }
    pattern = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    second: list[Character] = []

    def stand_in(found: re.Match[str]) -> str:
        member = forms.get(found[0].lower(), cast[0])
        if member == cast[0]:
            return "Max"
        second.append(member)
        return "Zoe" if member == second[0] else found[0]

    plain = re.sub(r"\b(?:Max|Zoe|Kit)\b", lambda name: name[0].lower(), re.sub(r"[\[\]{}*]", "", text))
    if others := [member for member in cast if member.pronoun != cast[0].pronoun]:
        # "He" in a wish cannot be a heroine.
        subject = re.compile(rf"(?i)\b{others[0].pronoun}\b")
        plain = (
            subject.sub(lambda _: others[0].word, plain, count=1) if not re.search(f"(?i){pattern}", plain) else plain
        )
    return re.sub(rf"(?i)(?<!\w)(?<!\ba )(?<!\ban )(?:{pattern})(?!\w)", stand_in, plain), next(iter(second), None)
