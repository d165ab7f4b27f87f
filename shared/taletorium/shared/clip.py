"""The two towers of OpenAI's CLIP ViT-B/32, through open-clip. Each is loaded without the other."""

from collections.abc import Sequence
from functools import cache

import torch
import torch.nn.functional as F
from open_clip import SimpleTokenizer, get_model_config, image_transform
from open_clip.transformer import QuickGELU, TextTransformer, VisionTransformer
from PIL.Image import Image
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder

ARCHITECTURE = "ViT-B-32-quickgelu"
REPOSITORY, WEIGHTS_FILE = "timm/vit_base_patch32_clip_224.openai", "open_clip_model.safetensors"
WORD_LAYERS = 2  # of twelve: enough to tell a word's sense, at a sixth of the cost


class ClipEncoder:
    def __init__(self) -> None:
        config = get_model_config(ARCHITECTURE)
        with torch.device("meta"):  # no memory is taken and no random weights are drawn
            tower = TextTransformer(**config["text_cfg"], output_dim=config["embed_dim"], act_layer=QuickGELU)
        _fill(tower)
        tower.attn_mask = tower.build_causal_mask()
        self._tower = tower.to(best_device()).eval()
        self._tokenizer = SimpleTokenizer()

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """One unit vector for each text, on the CPU. A long one keeps its last 77 tokens, where a noun has its head."""
        tokens = self._tokenizer([self._ending(text) for text in texts])
        # The end mark has the highest id, and what follows it cannot change the vector.
        length = int(tokens.argmax(1).max()) + 1
        return F.normalize(self._tower(tokens[:, :length].to(best_device())), dim=1).cpu()

    @torch.no_grad()
    def words(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Features [text, token, 512] from the early layers, and a mask that is false at padding, on the CPU.

        A text of any length keeps all its tokens. An empty one is all padding.
        """
        room = self._tokenizer.context_length - 1
        rows = []
        for tokens in map(self._tokenizer.encode, texts):
            starts = range(0, max(len(tokens), 1), room)
            rows.append(torch.cat([self._early_features(tokens[start : start + room]) for start in starts]))
        features = pad_sequence(rows, batch_first=True)
        return features, torch.arange(features.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]

    def _early_features(self, tokens: list[int]) -> Tensor:
        ids = torch.tensor([[self._tokenizer.sot_token_id, *tokens]], device=best_device())
        length = ids.shape[1]
        x = self._tower.token_embedding(ids) + self._tower.positional_embedding[:length]
        for block in self._tower.transformer.resblocks[:WORD_LAYERS]:
            x = block(x, attn_mask=self._tower.attn_mask[:length, :length])
        return F.layer_norm(x[0, 1:], x.shape[-1:]).cpu()

    def _ending(self, text: str) -> str:
        tokens, room = self._tokenizer.encode(text), self._tokenizer.context_length - 2
        return text if len(tokens) <= room else str(self._tokenizer.decode(tokens[-room:]))


@cache
def text_encoder() -> ClipEncoder:
    """The process's one copy of the text tower."""
    return ClipEncoder()


class ClipImageEncoder:
    def __init__(self) -> None:
        config = get_model_config(ARCHITECTURE)
        shape = config["vision_cfg"]
        with torch.device("meta"):
            tower = VisionTransformer(
                **shape, heads=shape["width"] // 64, mlp_ratio=4, output_dim=config["embed_dim"], act_layer=QuickGELU
            )
        _fill(tower, "visual.")
        self._tower = tower.to(best_device()).eval()
        self._pixels = image_transform(shape["image_size"], is_train=False)

    @torch.no_grad()
    def encode(self, image: Image) -> Tensor:
        """A unit vector, on the CPU."""
        return F.normalize(self._tower(self._pixels(image)[None].to(best_device())), dim=1)[0].cpu()


def _fill(tower: nn.Module, prefix: str = "") -> None:
    with safe_open(hub_folder(REPOSITORY, WEIGHTS_FILE) / WEIGHTS_FILE, "pt") as weights:
        tower.load_state_dict({name: weights.get_tensor(prefix + name) for name in tower.state_dict()}, assign=True)
