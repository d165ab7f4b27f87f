"""Language models in this process: the embedded writer's, and any other from Hugging Face."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerBase, StoppingCriteriaList

from taletorium.shared.devices import best_device
from taletorium.shared.errors import Refusal
from taletorium.shared.pretrained import hub_folder

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
WEIGHTS = Path(__file__).parent / "weights"
ADAPTER_FILE = "adapter.safetensors"
RANK = 8
LEAST_SHARE = 0.2
"""A token needs this share of the likeliest one's probability."""

Messages = list[dict[str, str]]


def load_base(dtype: torch.dtype) -> tuple[PreTrainedTokenizerBase, PeftModel]:
    """The base model with a blank adapter."""
    folder = hub_folder(BASE_MODEL, *BASE_FILES)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    adapted = get_peft_model(model, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"))
    assert isinstance(adapted, PeftModel)
    return AutoTokenizer.from_pretrained(folder), adapted.to(best_device())


class LanguageModel:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, model: Any, between_steps: Callable[[], None]) -> None:
        self._tokenizer, self._model, self._between_steps = tokenizer, model.eval(), between_steps

    @classmethod
    def embedded(cls, weights: Path = WEIGHTS, between_steps: Callable[[], None] = lambda: None) -> "LanguageModel":
        tokenizer, adapted = load_base(torch.float32)
        set_peft_model_state_dict(adapted, load_file(weights / ADAPTER_FILE))
        return cls(tokenizer, adapted.merge_and_unload(), between_steps)

    @classmethod
    def named(cls, name: str, between_steps: Callable[[], None]) -> "LanguageModel":
        try:
            tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise Refusal(
                f"the writer {name} is neither a causal model on Hugging Face nor a folder with one"
            ) from error
        return cls(tokenizer, model.to(best_device()), between_steps)

    def line(self, prompt: str, seed: int, temperature: float, most_tokens: int) -> str:
        """What follows the prompt, up to the end of the line."""
        return self._sample(self._tokenizer.encode(prompt), seed, temperature, most_tokens, "\n").partition("\n")[0]

    def reply(self, messages: Messages, seed: int, temperature: float, most_tokens: int) -> str:
        if not self._tokenizer.chat_template:
            return self.line("".join(f"{turn['content']}\n" for turn in messages), seed, temperature, most_tokens)
        prompt = str(self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False))
        return self._sample(self._tokenizer.encode(prompt, add_special_tokens=False), seed, temperature, most_tokens)

    def _sample(self, ids: list[int], seed: int, temperature: float, most_tokens: int, stop: str = "") -> str:
        def give_way(*_: Any, **__: Any) -> bool:
            self._between_steps()
            return False

        room = getattr(self._model.config, "max_position_embeddings", len(ids) + most_tokens) - most_tokens
        prompt = torch.tensor([ids[-room:]], device=self._model.device)
        torch.manual_seed(seed)  # every other model has a generator of its own
        written = self._model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            do_sample=True,
            temperature=temperature,
            min_p=LEAST_SHARE,
            max_new_tokens=most_tokens,
            eos_token_id=[self._tokenizer.eos_token_id, *self._tokenizer.encode(stop, add_special_tokens=False)[-1:]],
            pad_token_id=self._tokenizer.eos_token_id,
            stopping_criteria=StoppingCriteriaList([give_way]),
        )
        return str(self._tokenizer.decode(written[0, prompt.shape[1] :], skip_special_tokens=True))
