"""The embedded writer's language model: SmolLM2-135M with its adapter merged in."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder
from taletorium.story.llama import Config, Llama

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = Path(__file__).parent / "weights"
ADAPTER_FILE = "adapter.safetensors"
RANK, ADAPTER_SCALE = 8, 2
LEAST_SHARE = 0.2
"""A token needs this share of the likeliest one's probability."""
GUESSED_TOKENS = 3
"""A pass over four tokens costs little more than one over a single token."""


def load_network(folder: Path, adapter_file: Path) -> Llama:
    config, adapter = json.loads((folder / "config.json").read_text(encoding="utf-8")), load_file(adapter_file)
    with safe_open(folder / "model.safetensors", "pt") as base:

        def merged(name: str) -> Tensor:
            weight: Tensor = base.get_tensor(f"{name}.weight").float()
            if name.endswith("_proj"):
                down, up = (adapter[f"base_model.model.{name}.lora_{part}.weight"].float() for part in "AB")
                weight.addmm_(up, down, alpha=ADAPTER_SCALE)
            return weight

        return Llama(Config(**{field.name: config[field.name] for field in fields(Config)}), merged).to(best_device())


class LanguageModel:
    def __init__(self, weights: Path = WEIGHTS, between_steps: Callable[[], None] = lambda: None) -> None:
        folder = hub_folder(BASE_MODEL, *BASE_FILES)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._network, self._between_steps = load_network(folder, weights / ADAPTER_FILE), between_steps

    def line(self, prompt: str, seed: int, temperature: float, most_tokens: int) -> Iterator[str]:
        """What follows the prompt so far, after each token, up to the end of the line. Stop when there is enough."""
        written = []
        for token in self._tokens(self._tokenizer.encode(prompt).ids, seed, temperature, most_tokens):
            written.append(token)
            text, line_break, _ = self._tokenizer.decode(written).partition("\n")
            yield text
            if line_break or not self._tokenizer.decode([token]):  # the end mark has no text
                return

    def _tokens(self, prompt: Sequence[int], seed: int, temperature: float, most_tokens: int) -> Iterator[int]:
        """Each pass also checks a guess at the next tokens. Every token is still sampled, so a guess changes none."""
        tokens, end, cached = list(prompt), len(prompt) + most_tokens, 0
        cache, generator = self._network.empty_cache(end), torch.Generator().manual_seed(seed)
        while len(tokens) < end:
            self._between_steps()
            guess = looked_up(tokens)[: end - len(tokens) - 1]
            with torch.inference_mode():
                unread = torch.tensor(tokens[cached:] + guess, device=cache.device)
                rows = self._network(unread, cached, cache, len(guess) + 1).cpu()
            for logits, guessed in zip(rows, [*guess, None], strict=True):
                cached = len(tokens)
                tokens.append(_sample(logits / temperature, generator))
                yield tokens[-1]
                if tokens[-1] != guessed:
                    break


def looked_up(tokens: list[int]) -> list[int]:
    """What followed the last token when it first came, since a grant repeats much of its wish."""
    after = tokens.index(tokens[-1]) + 1
    return tokens[after : after + GUESSED_TOKENS]


def _sample(logits: Tensor, generator: torch.Generator) -> int:
    shares = (logits - logits.max()).exp()
    allowed = (shares >= LEAST_SHARE).nonzero()[:, 0]
    return int(allowed[torch.multinomial(shares[allowed], 1, generator=generator)])
