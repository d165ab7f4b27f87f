"""The reviewed drawings that the decoder learns, each under its own style code."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Style:
    code: int
    category: str
    rank: int
    faces_left: bool
    withdrawn: bool


def _read_styles(path: Path) -> tuple[Style, ...]:
    rows = [line.split(": ") for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    picks = [(category, pick) for category, row in rows for pick in row.split()]
    return tuple(
        Style(code, category, int(pick.rstrip("<!")), faces_left="<" in pick, withdrawn="!" in pick)
        for code, (category, pick) in enumerate(picks)
    )


STYLES = _read_styles(Path(__file__).parent / "styles.txt")
