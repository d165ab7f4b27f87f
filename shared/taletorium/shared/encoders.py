"""The sentence encoder that story and mapping share."""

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
MINILM_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")

# No bar for reading weights from disk. That switch takes the hub's download bars with it, so those go back on.
disable_progress_bar()
enable_progress_bars()


class SentenceEncoder:
    def __init__(self) -> None:
        folder = hub_folder(MINILM, *MINILM_FILES)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModel.from_pretrained(folder).to(best_device()).eval()

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """One unit vector for each text, on the CPU."""
        return torch.nn.functional.normalize(self.mean_states(texts), dim=1).cpu()

    def mean_states(self, texts: Sequence[str]) -> Tensor:
        batch = self._tokenizer(list(texts), padding=True, truncation=True, max_length=256, return_tensors="pt")
        batch = batch.to(self.model.device)
        mask = batch["attention_mask"][..., None]
        mean: Tensor = (self.model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
        return mean


@cache
def sentence_encoder() -> SentenceEncoder:
    return SentenceEncoder()
