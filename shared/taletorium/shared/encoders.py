"""Sentence encoders: BERT (MiniLM, which story and mapping share) and MPNet.

They are written out because importing `transformers`' own takes over three seconds and 200 MB. A test holds them to it.
"""

import json
import math
from collections.abc import Sequence
from functools import cache

import torch
import torch.nn.functional as F
from tokenizers import Tokenizer
from torch import Tensor

from taletorium.shared.layers import Layers
from taletorium.shared.pretrained import hub_folder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
MOST_TOKENS = 256
# The names of an attention's query, key, value, output and norm.
ATTENTION = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
NEAR, FAR, BUCKETS = 8, 128, 16
"""MPNet tells every distance below NEAR apart, and the rest by their logarithm, in so many buckets each way."""


class SentenceEncoder:
    def __init__(self, name: str = MINILM) -> None:
        folder = hub_folder(name, *FILES)
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._weights = Layers(folder / "model.safetensors")
        self._device = self._weights.device
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.enable_padding(pad_id=self._config["pad_token_id"])

    def encode(self, texts: Sequence[str]) -> Tensor:
        """One unit vector for each text, on the CPU."""
        return F.normalize(self.mean_states(texts, [-1]), dim=1)

    def mean_states(self, texts: Sequence[str], layers: Sequence[int]) -> Tensor:
        """For each text, its tokens' mean after each of these layers, side by side. Layer 0 is the embedding."""
        batch = self._tokenizer.encode_batch(list(texts))
        ids = torch.tensor([text.ids for text in batch], device=self._device)
        mask = torch.tensor([text.attention_mask for text in batch], device=self._device)
        embedded, bias = self._embed(ids)
        states, bias = [embedded], bias + mask.log()[:, None, None]
        for layer in range(self._config["num_hidden_layers"]):
            states.append(self._layer(f"encoder.layer.{layer}", states[-1], bias))
        shares = (mask / mask.sum(1, keepdim=True))[..., None]
        return torch.cat([(states[layer] * shares).sum(1) for layer in layers], dim=1).cpu()

    def _embed(self, ids: Tensor) -> tuple[Tensor, Tensor | float]:
        """The first states, and what the tokens' distances add to every attention score."""
        words = self._weights.rows("embeddings.word_embeddings.weight", ids)
        positions = self._weights["embeddings.position_embeddings.weight"]
        places = torch.arange(ids.shape[1], device=self._device)
        if self._config["model_type"] == "bert":
            first_segment = self._weights["embeddings.token_type_embeddings.weight"][0]
            return self._norm("embeddings.LayerNorm", words + first_segment + positions[places]), 0.0
        bias = self._weights["encoder.relative_attention_bias.weight"][_buckets(places - places[:, None])]
        places += self._config["pad_token_id"] + 1
        return self._norm("embeddings.LayerNorm", words + positions[places]), bias.permute(2, 0, 1)

    def _layer(self, name: str, x: Tensor, bias: Tensor) -> Tensor:
        *inputs, output, norm = (f"{name}.attention.{part}" for part in ATTENTION[self._config["model_type"]])
        heads = (self._config["num_attention_heads"], -1)
        query, key, value = (self._linear(part, x).unflatten(2, heads).transpose(1, 2) for part in inputs)
        attended = F.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        x = self._norm(norm, x + self._linear(output, attended))
        hidden = F.gelu(self._linear(f"{name}.intermediate.dense", x))
        return self._norm(f"{name}.output.LayerNorm", x + self._linear(f"{name}.output.dense", hidden))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return self._weights.linear(f"{name}.", x)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return self._weights.norm(name, x, self._config["layer_norm_eps"])


def _buckets(offsets: Tensor) -> Tensor:
    distances = offsets.abs()
    far = NEAR + ((distances.clamp(min=NEAR) / NEAR).log() / math.log(FAR / NEAR) * (BUCKETS - NEAR)).long()
    return BUCKETS * (offsets > 0) + torch.where(distances < NEAR, distances, far.clamp(max=BUCKETS - 1))


@cache
def sentence_encoder() -> SentenceEncoder:
    return SentenceEncoder()
