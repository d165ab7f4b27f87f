"""Sentence encoders. Story and mapping share MiniLM."""

from collections.abc import Sequence
from functools import cache

import torch
from huggingface_hub.utils.tqdm import enable_progress_bars
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")

# No bar for reading weights from disk. That switch takes the hub's download bars with it, so those go back on.
disable_progress_bar()
enable_progress_bars()


class SentenceEncoder:
    def __init__(self, name: str = MINILM) -> None:
        folder = hub_folder(name, *FILES)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModel.from_pretrained(folder).to(best_device()).eval()

    def encode(self, texts: Sequence[str]) -> Tensor:
        """One unit vector for each text, on the CPU."""
        return torch.nn.functional.normalize(self.mean_states(texts, [-1]), dim=1)

    @torch.no_grad()
    def mean_states(self, texts: Sequence[str], layers: Sequence[int]) -> Tensor:
        """For each text, its tokens' mean after each of these layers, side by side."""
        batch = self._tokenizer(list(texts), padding=True, truncation=True, max_length=256, return_tensors="pt")
        batch = batch.to(self._model.device)
        states, mask = self._model(**batch, output_hidden_states=True).hidden_states, batch["attention_mask"][..., None]
        return torch.cat([(states[layer] * mask).sum(1) / mask.sum(1) for layer in layers], dim=1).float().cpu()


@cache
def sentence_encoder() -> SentenceEncoder:
    return SentenceEncoder()
