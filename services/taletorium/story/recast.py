"""Puts the children's cast into a plot that has its own: names, kinds, articles, pronouns, paws and cries."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

from taletorium.story.casting import NO_PART, Role
from taletorium.story.kinds import OWN_VERBS, TITLE_KINDS, nature_of, suited_verb
from taletorium.story.plots import Character, load_plots
from taletorium.story.words import capitalized, mend_articles, plural, starts_sentence, tokens

PRONOUNS = {"he": ("he", "him", "his", "himself"), "she": ("she", "her", "her", "herself")}
EPITHET = (
    r"(?:brave|shy|curious|kind|clever|clumsy|sleepy|cheerful|grumpy|proud|hungry|tiny|forgetful|noisy|careful"
    r"|playful|little|small|big|old|young|poor|tired|very)"
)


def recast(text: str, parts: Sequence[Character], roles: Sequence[Role]) -> str:
    players = {parts[role.part]: role.member for role in roles if role.part != NO_PART}
    return _rename(_reembody(_revoice(text, players), parts, players), players)


def _revoice(text: str, players: dict[Character, Character]) -> str:
    """Changes the cries and gaits that stand right beside a part's name or pronoun."""
    verbs = "|".join(verb for group in OWN_VERBS.values() for verb in group)

    def revoiced(match: re.Match[str]) -> str:
        beside = {*tokens(text[: match.start()][-30:])[-1:], *tokens(re.split(r"[.,!]", text[match.end() :])[0])[:2]}
        for old, new in players.items():
            verb = suited_verb(match[0], old.kind, new.kind)
            if verb != match[0] and not beside.isdisjoint((old.word.lower(), old.pronoun)):
                return verb
        return match[0]

    return re.sub(rf"\b(?:{verbs})\b", revoiced, text)


def _reembody(text: str, parts: Sequence[Character], players: dict[Character, Character]) -> str:
    """Changes pronouns and body words, taking a pronoun to mean the part of its gender who was last named."""
    named = {word.lower(): part for part in parts for word in (part.word, part.kind)}
    pronouns = {form: gender for gender, forms in PRONOUNS.items() for form in forms}
    latest = {part.pronoun: part for part in reversed(parts)}
    words = "|".join([*named, *pronouns])
    owned = "|".join(sorted({form for p in parts for forms in nature_of(p.kind).body_words.values() for form in forms}))

    def changed(match: re.Match[str]) -> str:
        word, between, body_word = match["word"], match["between"] or "", match["body"] or ""
        old = named.get(word.lower()) or latest.get(pronouns[word.lower()])
        if old is None:
            return match[0]
        latest[old.pronoun] = old
        new = players.get(old, old)
        if word.lower() in pronouns and new.pronoun != old.pronoun:
            word = _other_pronoun(word, text[: match.start()], text[match.end("word") :])
        return word + between + _body_word(body_word, old, new)

    pattern = rf"\b(?P<word>{words})\b(?:(?P<between>(?:'s|(?<=\bhis)|(?<=\bher)) (?:{EPITHET} )?)(?P<body>{owned})\b)?"
    return re.sub(pattern, changed, text, flags=re.IGNORECASE)


def _other_pronoun(word: str, before: str, after: str) -> str:
    other = {
        "he": "she",
        "she": "he",
        "him": "her",
        "his": "hers" if re.match(r"[.,!?]", after) else "her",
        "her": _him_or_his(before, after),
        "himself": "herself",
        "herself": "himself",
    }[word.lower()]
    return capitalized(other) if word[0].isupper() else other


def _him_or_his(before: str, after: str) -> str:
    """'Help her find it' or 'lost her hat': the library's own use of him and his beside the same words decides."""
    last, following = (tokens(before[-30:]) or [""])[-1], re.match(r" ?(\w*)", after.lower())
    if not following or not following[1]:
        return "him"
    pairs = _masculine_pairs()
    return max(("his", "him"), key=lambda form: (pairs[form, following[1]] + 0.2) * (pairs[last, form] + 1) ** 0.5)


@cache
def _masculine_pairs() -> Counter[tuple[str, str]]:
    text = " ".join(plot.text for plot in load_plots().values() if not plot.is_open).lower()
    return Counter(re.findall(r"\b(him|his) (\w+)", text) + re.findall(r"\b(\w+) (him|his)\b", text))


def _body_word(word: str, old: Character, new: Character) -> str:
    before, after = nature_of(old.kind), nature_of(new.kind)
    if word.startswith("wing") and "flight" in after.gifts:
        return word
    for body_part, forms in before.body_words.items():
        if word in forms:
            return after.body_words[body_part][forms.index(word)]
    return word


def _rename(text: str, players: dict[Character, Character]) -> str:
    """One pass over the text, so that a new name is never taken for an old one."""
    if not players:
        return text
    met: set[Character] = set()
    patterns = {old: re.compile(_mention_pattern(old)) for old in players}

    def renamed(match: re.Match[str]) -> str:
        old = next(old for old, pattern in patterns.items() if pattern.fullmatch(match[0]))
        before, after = text[: match.start()], text[match.end() :]
        is_address = before.count('"') % 2 == 1 and before.endswith((", ", '"')) and after[:1] in ",.!?"
        words = _new_mention(match[0], old, players[old], old not in met, is_address)
        if not is_address:
            met.add(old)
        return capitalized(words) if starts_sentence(before, after) and match[0][0].isupper() else words

    anyone = "|".join(pattern.pattern for pattern in patterns.values())
    text = re.sub(rf"\b(?:{anyone})\b", renamed, text)
    return mend_articles(text, [new.kind for new in players.values()])


def _mention_pattern(old: Character) -> str:
    kind = f"(?i:{old.kind})"
    phrase = rf"(?i:(?:the|an?) )?(?i:{EPITHET},? )*{kind}"
    forms = [f"(?i:{plural(old.kind)})"] if plural(old.kind) != old.kind else []
    if old.name:
        forms += [
            rf"{old.name} the (?:{EPITHET} )*{kind}",
            rf"{phrase} (?:called|named) {old.name}",
            rf"{old.kind.title()} {old.name}",
            rf"(?i:(?:poor|little|old) )?{old.name}",
        ]
    return "|".join([*forms, phrase])


def _new_mention(words: str, old: Character, new: Character, is_first: bool, is_address: bool) -> str:
    has = partial(re.search, string=words)
    epithets = "".join(re.findall(rf"\b{EPITHET},? ", words.lower()))
    article = (has(r"(?i)^(the|an?) ") or [""])[0].lower()
    if words.lower() == plural(old.kind) != old.kind:
        return plural(new.kind)
    if is_address and not article:
        return epithets + (new.name or new.kind.title())
    if old.kind in TITLE_KINDS and words == old.kind.title():  # "Grandma" is used as a name
        return words if new == Character(old.kind, "", new.pronoun) else new.in_full if is_first else new.called
    if old.name and has(rf"\b{old.name}\b"):
        if article:  # "an owl called Pip"
            return f"{article}{epithets}{new.kind}" + (f" called {new.name}" if new.name else "")
        if not new.name:
            return f"the {epithets}{new.kind}"
        if words.startswith(f"{old.kind.title()} ") and new.kind in TITLE_KINDS:
            return f"{new.kind.title()} {new.name}"
        is_introduced = has(" the ") or is_first
        return f"{new.name} the {epithets}{new.kind}" if is_introduced else epithets + new.name
    if new.name and not old.name:
        if is_first and article.startswith("a"):
            return f"{article}{epithets}{new.kind} called {new.name}"
        if article == "the ":
            return f"{new.name} the {epithets}{new.kind}" if is_first else new.name
    return article + epithets + new.kind
