"""The two towers of OpenAI's CLIP ViT-B/32, through open-clip. Each is loaded without the other."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from open_clip import SimpleTokenizer, get_model_config, image_transform
from open_clip.transformer import QuickGELU, TextTransformer, VisionTransformer
from PIL.Image import Image
from safetensors import safe_open
from torch import Tensor, nn

from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder

ARCHITECTURE = "ViT-B-32-quickgelu"
REPOSITORY, WEIGHTS_FILE = "timm/vit_base_patch32_clip_224.openai", "open_clip_model.safetensors"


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

    def _ending(self, text: str) -> str:
        tokens, room = self._tokenizer.encode(text), self._tokenizer.context_length - 2
        return text if len(tokens) <= room else str(self._tokenizer.decode(tokens[-room:]))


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
