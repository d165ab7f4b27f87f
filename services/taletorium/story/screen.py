"""Says what is fit for children."""

from collections.abc import Sequence
from pathlib import Path

from taletorium.story.word_list import is_fit

WEIGHTS = Path(__file__).parent / "weights"


class Screen:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights

    def fit(self, texts: Sequence[str], are_pages: bool = False) -> list[bool]:
        """A person's own page may hold an old tale's peril."""
        return [is_fit(text, are_pages) for text in texts]
