"""Word vectors from CLIP and MiniLM together. Those of the listed words are shipped, so starting encodes nothing."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from taletorium.shared.clip import ClipEncoder
from taletorium.shared.encoders import sentence_encoder

WEIGHTS = Path(__file__).parent / "weights"
NOUN, VERB = "noun", "verb"
PROMPTS = {NOUN: ("a drawing of a {}", "a {}"), VERB: ("a picture of how to {} something", "to {} something")}
SHARES = (0.82, 0.18)  # MiniLM knows few rare words, and reads them by their spelling
BATCH = 64


class WordVectors:
    """The vectors of one part of speech. The product of two is a weighted mean of both encoders' cosines.

    Every prompt points much the same way, so the mean of the listed words is taken off first.
    """

    def __init__(self, part: str, clip: ClipEncoder, weights: Path = WEIGHTS) -> None:
        self._part, self._clip = part, clip
        with safe_open(weights / f"{part}s.safetensors", "pt") as stored:
            self.words: list[str] = json.loads(stored.metadata()["words"])
            raw = [stored.get_tensor(name).float() for name in ("clip", "minilm")]
        self._means = [vectors.mean(0) for vectors in raw]
        self._listed: dict[str, Tensor] = dict(zip(self.words, self._centred(raw), strict=True))
        self.of = lru_cache(BATCH)(self._of)

    def _of(self, word: str) -> Tensor:
        """A word is encoded alone, since the rest of a batch would change its last digits."""
        if word in self._listed:
            return self._listed[word]
        return self._centred(_encode([word], self._part, self._clip))[0]

    def stack(self, words: Sequence[str]) -> Tensor:
        return torch.stack([self.of(word) for word in words])

    def _centred(self, raw: Sequence[Tensor]) -> Tensor:
        halves = [F.normalize(vectors - mean, dim=1) for vectors, mean in zip(raw, self._means, strict=True)]
        return torch.cat([half * share**0.5 for half, share in zip(halves, SHARES, strict=True)], 1)


def save_vectors(words: Sequence[str], part: str, clip: ClipEncoder, out: Path) -> None:
    batches = [_encode(words[start : start + BATCH], part, clip) for start in range(0, len(words), BATCH)]
    from_clip, from_minilm = (torch.cat(vectors).half() for vectors in zip(*batches, strict=True))
    out.mkdir(parents=True, exist_ok=True)
    save_file({"clip": from_clip, "minilm": from_minilm}, out / f"{part}s.safetensors", {"words": json.dumps(words)})


def _encode(words: Sequence[str], part: str, clip: ClipEncoder) -> tuple[Tensor, Tensor]:
    for_clip, for_minilm = ([prompt.format(word) for word in words] for prompt in PROMPTS[part])
    return clip.encode(for_clip), sentence_encoder().encode(for_minilm)
