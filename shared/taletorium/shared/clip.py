"""The two towers of OpenAI's CLIP ViT-B/32. Each is loaded without the other.

They are written out because importing open-clip takes four seconds and 280 MB. A test holds them to it.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from ftfy import fix_text
from PIL import Image, ImageOps
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from taletorium.shared.layers import Layers
from taletorium.shared.pretrained import hub_folder

REPOSITORY, WEIGHTS_FILE = "timm/vit_base_patch32_clip_224.openai", "open_clip_model.safetensors"
TOKENIZER_FILE = "tokenizer.json"
TEXT, IMAGE = "transformer", "visual.transformer"
LAYERS, HEAD_WIDTH = 12, 64
WORD_LAYERS = 2  # enough to tell a word's sense, at a sixth of the cost
CONTEXT, START, END = 77, 49406, 49407
SIDE, PATCH = 224, 32
PIXEL_MEAN, PIXEL_SPREAD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


def _transform(weights: Layers, tower: str, x: Tensor, layers: int = LAYERS) -> Tensor:
    for block in (f"{tower}.resblocks.{layer}" for layer in range(layers)):
        inputs = weights.linear(f"{block}.attn.in_proj_", weights.norm(f"{block}.ln_1", x))
        query, key, value = inputs.unflatten(2, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query, key, value, is_causal=tower == TEXT)
        x = x + weights.linear(f"{block}.attn.out_proj.", attended.transpose(1, 2).flatten(2))
        hidden = weights.linear(f"{block}.mlp.c_fc.", weights.norm(f"{block}.ln_2", x))
        x = x + weights.linear(f"{block}.mlp.c_proj.", hidden * (1.702 * hidden).sigmoid())
    return x


class ClipEncoder:
    def __init__(self) -> None:
        self._weights = Layers(hub_folder(REPOSITORY, WEIGHTS_FILE) / WEIGHTS_FILE)
        self._tokenizer = Tokenizer.from_file(str(hub_folder(REPOSITORY, TOKENIZER_FILE) / TOKENIZER_FILE))

    def encode(self, texts: Sequence[str]) -> Tensor:
        """One unit vector for each text, on the CPU. A long one keeps its last 77 tokens, where a noun has its head."""
        rows = [torch.tensor([START, *self._tokens(text)[2 - CONTEXT :], END]) for text in texts]
        # Padding follows the end mark, so it cannot change the vector.
        states = _transform(self._weights, TEXT, self._embed(pad_sequence(rows, batch_first=True)))
        ends = self._weights.norm("ln_final", states[range(len(rows)), [len(row) - 1 for row in rows]])
        return F.normalize(ends @ self._weights["text_projection"], dim=1).cpu()

    def words(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Features [text, token, 512] from the early layers, and a mask that is false at padding, on the CPU.

        A text of any length keeps all its tokens. An empty one is all padding.
        """
        room, rows = CONTEXT - 1, []
        for tokens in map(self._tokens, texts):
            starts = range(0, max(len(tokens), 1), room)
            rows.append(torch.cat([self._early_features(tokens[start : start + room]) for start in starts]))
        features = pad_sequence(rows, batch_first=True)
        return features, torch.arange(features.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]

    def _early_features(self, tokens: list[int]) -> Tensor:
        x = _transform(self._weights, TEXT, self._embed(torch.tensor([[START, *tokens]])), WORD_LAYERS)
        return F.layer_norm(x[0, 1:], x.shape[-1:]).cpu()

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(fix_text(text), add_special_tokens=False).ids)

    def _embed(self, ids: Tensor) -> Tensor:
        words = self._weights.rows("token_embedding.weight", ids)
        return words + self._weights["positional_embedding"][: ids.shape[1]]


@cache
def text_encoder() -> ClipEncoder:
    """The process's one copy of the text tower."""
    return ClipEncoder()


class ClipImageEncoder:
    """Photos are rare, so it holds one layer of its 350 MB at a time."""

    def __init__(self) -> None:
        self._weights = Layers(hub_folder(REPOSITORY, WEIGHTS_FILE) / WEIGHTS_FILE, are_kept=False)

    def encode(self, image: Image.Image) -> Tensor:
        """A unit vector for the square in its middle, on the CPU."""
        return self.encode_all([image])[0]

    def encode_all(self, images: Sequence[Image.Image]) -> Tensor:
        weights = self._weights
        squares = np.stack([np.asarray(ImageOps.fit(image.convert("RGB"), (SIDE, SIDE))) for image in images])
        pixels = torch.tensor((squares / 255 - PIXEL_MEAN) / PIXEL_SPREAD, dtype=torch.float32, device=weights.device)
        patches = F.conv2d(pixels.permute(0, 3, 1, 2), weights["visual.conv1.weight"], stride=PATCH).flatten(2).mT
        marks = weights["visual.class_embedding"].expand(len(images), 1, -1)
        x = torch.cat([marks, patches], 1) + weights["visual.positional_embedding"]
        whole = _transform(weights, IMAGE, weights.norm("visual.ln_pre", x))[:, 0]
        return F.normalize(weights.norm("visual.ln_post", whole) @ weights["visual.proj"], dim=1).cpu()
