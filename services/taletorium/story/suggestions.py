"""Titles that suit a cast: those of open plots whose parts they can play."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from taletorium.story.casting import IN_THE_CHORUS, assign_parts
from taletorium.story.plots import Character, Plot, load_plots
from taletorium.story.slots import NOUNS
from taletorium.story.words import STOP_WORDS, capitalized, mend_articles, plural

EXAMPLES = 5
TAKES_A_KIND = re.compile(r"(?:^| )(?:the|a|my) (?P<between>(?:\S+ )*)$", re.IGNORECASE)


def suggest_titles(cast: Sequence[Character], random: Random) -> Iterator[str]:
    plots = [plot for plot in load_plots().values() if plot.is_open and (not plot.slot or plot.slot & NOUNS.keys())]
    seen = set()
    for plot in random.sample(plots, len(plots)):
        part_of, misfit = assign_parts(plot, cast, {})
        players = {plot.parts[part].name: cast[who] for who, part in part_of.items()}
        titles = [title for title in plot.titles[:2] if set(re.findall("Max|Zoe", title)) <= players.keys()]
        if misfit < IN_THE_CHORUS and titles and not re.search(r"\b(?:His|Her|Him|He|She)\b", titles[0]):
            title = _worded(titles[0], plot, players, random)
            if title not in seen:
                seen.add(title)
                yield title


def _worded(title: str, plot: Plot, players: dict[str, Character], random: Random) -> str:
    word = random.choice(NOUNS[random.choice(sorted(plot.slot & NOUNS.keys()))][:EXAMPLES]) if plot.slot else ""

    def filled(mark: re.Match[str]) -> str:
        if mark[0] not in players:
            return (word if mark[0] == "{x}" else plural(word)).title()
        member, article = players[mark[0]], TAKES_A_KIND.search(title[: mark.start()])
        if article and not STOP_WORDS & set(article["between"].lower().split()):
            return member.kind.title()
        is_described = mark.start() and not re.search(r"(?:[,a-z]s|,|\b[a-z]+) $", title[: mark.start()])
        return member.name or (member.kind.title() if is_described else f"the {member.kind.title()}")

    nouns = [word.title(), *(member.kind.title() for member in players.values())]
    return capitalized(mend_articles(re.sub(r"\{xs?\}|Max|Zoe", filled, title), filter(None, nouns)))
