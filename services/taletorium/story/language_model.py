"""The small language model with its retelling adapter, and how it is sampled."""

from collections.abc import Callable
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, PreTrainedTokenizerBase

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = Path(__file__).parent / "weights"
ADAPTER_FILE = "adapter.safetensors"
RANK = 8

MOST_NEW_TOKENS = 60
"""Beyond the draft's own length."""
LOOKAHEAD = 16
LEAST_SHARE = 0.3
"""A token needs this share of the likeliest one's probability, so that a sure copy is never left to chance."""


def load_base(dtype: torch.dtype) -> tuple[PreTrainedTokenizerBase, PeftModel]:
    """The base model with a blank adapter."""
    folder = hub_folder(BASE_MODEL, *BASE_FILES)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    adapted = get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"))
    assert isinstance(adapted, PeftModel)
    return AutoTokenizer.from_pretrained(folder), adapted.to(best_device())


class LanguageModel:
    def __init__(self, weights: Path = WEIGHTS, between_steps: Callable[[], None] = lambda: None) -> None:
        self._between_steps = between_steps
        self._tokenizer, adapted = load_base(torch.float32)
        set_peft_model_state_dict(adapted, load_file(weights / ADAPTER_FILE))
        self._model = adapted.merge_and_unload().eval()
        self._stops = {*self._tokenizer.encode("\n"), self._tokenizer.eos_token_id}

    @torch.no_grad()
    def retell(self, prompt: str, draft: str, seed: int, temperature: float) -> str:
        """Samples one line. A page is mostly its draft, so each pass also checks a run of the draft's next tokens."""
        generator = torch.Generator().manual_seed(seed)
        copy, unread = self._tokenizer.encode(f" {draft}\n"), self._tokenizer.encode(prompt)
        cache = DynamicCache(config=self._model.config)
        written: list[int] = []
        while len(written) < len(copy) + MOST_NEW_TOKENS:
            self._between_steps()
            guess = _continuation(copy, written)
            ids = torch.tensor([unread + guess], device=self._model.device)
            logits = self._model(ids, cache=cache, logits_to_keep=len(guess) + 1).logits[0].cpu()
            for accepted, guessed in enumerate([*guess, None]):
                token = _sample(logits[accepted], temperature, generator)
                if token in self._stops:
                    return self._text(written)
                written.append(token)
                if token != guessed:
                    break
            if rejected := len(guess) - accepted:
                cache.crop(-rejected)
            unread = written[-1:]
        return self._text(written)

    def _text(self, ids: list[int]) -> str:
        return " ".join(str(self._tokenizer.decode(ids)).split())


def _continuation(copy: list[int], written: list[int]) -> list[int]:
    """What follows, in the draft, the last few tokens that were written."""
    if not written:
        return copy[:LOOKAHEAD]
    for length in (4, 3, 2):
        for end in range(length, len(copy)):
            if copy[end - length : end] == written[-length:]:
                return copy[end : end + LOOKAHEAD]
    return []


def _sample(logits: Tensor, temperature: float, generator: torch.Generator) -> int:
    shares = (logits - logits.max()).exp()
    (likely,) = (shares >= LEAST_SHARE).nonzero(as_tuple=True)
    return int(likely[torch.multinomial(shares[likely] ** (1 / temperature), 1, generator=generator)])
