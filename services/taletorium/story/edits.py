"""One pass of the writer over a draft: what it must change, how that is put to it, and how code would do it."""

import re
from dataclasses import dataclass

from taletorium.story.plots import Character
from taletorium.story.words import capitalized, listed, mentions, sentences, with_article


@dataclass(frozen=True)
class Edit:
    draft: str
    cast: tuple[Character, ...] = ()
    """Those who are still in the tale, the hero first."""
    recast: tuple[tuple[Character, str], ...] = ()
    """Those who play a part that was written for another kind, with that kind."""
    title: str = ""
    """A title that the page must make true."""
    joining: tuple[Character, ...] = ()
    """Those whom the plot lacked, and who must share in this page."""
    drawn: tuple[str, ...] = ()
    recalled: tuple[str, ...] = ()
    """Earlier drawings to bring back."""
    wish: str = ""
    leaving: tuple[Character, ...] = ()
    gone: tuple[Character, ...] = ()
    is_opening: bool = False
    is_ending: bool = False


def prompt(edit: Edit) -> str:
    """The writer answers with the page and a newline. What it must do comes last, nearest to where it writes."""
    was = dict(edit.recast)
    cast = [f"{m.in_full} ({m.pronoun}{f', was {was[m]}' if m in was else ''})" for m in edit.cast]
    tasks = {
        "Title": [edit.title] if edit.title else [],
        "Join": [member.in_full if edit.is_opening else member.called for member in edit.joining],
        "Gone": [member.called for member in edit.gone if mentions(edit.draft, member.word)],
        "Again": edit.recalled,
        "Leaves": [member.called for member in edit.leaving],
        "Wish": [edit.wish] if edit.wish else [],
        "Add": [with_article(kind) for kind in edit.drawn],
    }
    lines = [f"Cast: {'; '.join(cast)}", f"Draft: {edit.draft}"]
    lines += [f"{task}: {', '.join(items)}" for task, items in tasks.items() if items]
    return "\n".join([*lines, "First page:" if edit.is_opening else "Last page:" if edit.is_ending else "Page:"])


def plain_retelling(edit: Edit) -> str:
    """The last resort: the draft as it is, with a plain sentence for each thing that had to be done."""
    page = [_without(edit.draft, edit.gone)]
    if edit.joining:
        page.append(f"{listed(m.in_full if edit.is_opening else m.called for m in edit.joining)} came along too.")
    if edit.drawn:
        things = listed(with_article(kind) for kind in edit.drawn)
        finder = next((member.called for member in edit.cast if member not in edit.leaving), "they")
        page.append(f"Just then, {finder} spotted {things}. What a surprise!")
    if edit.wish:
        wish = edit.wish.replace('"', "'").rstrip(".!? ")
        page.append(f'Far away, somebody whispered a wish: "{capitalized(wish)}."')
    if edit.leaving:
        page.append(f"Then it was time for {listed(member.called for member in edit.leaving)} to go. Goodbye!")
    return " ".join(capitalized(sentence) for sentence in page if sentence) or "And on they went."


def _without(draft: str, gone: tuple[Character, ...]) -> str:
    """A neighbour does what a character who has gone would have done. A thing's sentences are left out."""
    for member in (member for member in gone if member.pronoun):
        forms = "|".join(map(re.escape, [member.in_full, member.called, capitalized(member.called)]))
        first, *rest = re.split(rf"(?<!\w)(?:{forms})(?!\w)", draft)
        for number, part in enumerate(rest):
            stand_in = "the neighbour" if number else "a kind neighbour"
            first += (capitalized(stand_in) if re.search(r'(?:^|[.!?]"? | ")$', first) else stand_in) + part
        draft = first
    return " ".join(s for s in sentences(draft) if not any(mentions(s, member.word) for member in gone))
