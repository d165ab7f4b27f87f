"""Any causal model from Hugging Face, run in this process by `transformers`."""

from collections.abc import Callable
from typing import Any

import torch
from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers import AutoModelForCausalLM, AutoTokenizer, StoppingCriteriaList
from transformers.utils.logging import disable_progress_bar

from taletorium.shared.devices import best_device
from taletorium.shared.errors import Refusal
from taletorium.story.free_writer import Messages
from taletorium.story.language_model import LEAST_SHARE

# No bar for reading weights from disk. That switch takes the hub's download bars with it, so those go back on.
disable_progress_bar()
enable_progress_bars()


class HubModel:
    def __init__(self, name: str, between_steps: Callable[[], None]) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model: Any = AutoModelForCausalLM.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise Refusal(
                f"the writer {name} is neither a causal model on Hugging Face nor a folder with one"
            ) from error
        self._model.to(best_device()).eval()
        self._between_steps = between_steps

    def reply(self, messages: Messages, seed: int, temperature: float, most_tokens: int) -> str:
        if not self._tokenizer.chat_template:
            lines = self._tokenizer.encode("".join(f"{turn['content']}\n" for turn in messages))
            return self._sample(lines, seed, temperature, most_tokens, "\n").partition("\n")[0]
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
