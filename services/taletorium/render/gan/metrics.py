"""FID, FSD and the cosine score, and the three networks whose features they compare."""

from typing import Any, NamedTuple

import timm
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor
from transformers import XCLIPModel

from taletorium.render.gan.datasets import FRAMES
from taletorium.shared.clip import ClipImageEncoder
from taletorium.shared.devices import best_device
from taletorium.shared.pretrained import hub_folder

INCEPTION, INCEPTION_SIDE = "timm/inception_v3.tv_in1k", 299
VIDEO, VIDEO_SIDE = "microsoft/xclip-base-patch32", 224
WEIGHTS_FILE = "model.safetensors"
IMAGENET_MEAN, IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
STORIES_IN_A_BATCH = 4


class Features(NamedTuple):
    frames: Tensor  # Inception's
    stories: Tensor  # X-CLIP's
    meanings: Tensor  # CLIP's, for each frame


class FeatureNetworks:
    def __init__(self) -> None:
        weights = {"file": str(hub_folder(INCEPTION, WEIGHTS_FILE) / WEIGHTS_FILE)}
        inception = timm.create_model("inception_v3", pretrained=True, pretrained_cfg_overlay=weights, num_classes=0)
        self._inception = inception.to(best_device()).to(memory_format=torch.channels_last).eval()
        self._video = _video_network()
        self._clip = ClipImageEncoder()

    @torch.no_grad()
    def features(self, stories: Tensor) -> Features:
        """Of [story, frame, 3, H, W], from -1 to 1."""
        with torch.autocast(best_device().type, torch.bfloat16):
            batches = [self._batch(batch) for batch in stories.split(STORIES_IN_A_BATCH)]
        return Features(*(torch.cat(parts).float().cpu() for parts in zip(*batches, strict=True)))

    def _batch(self, stories: Tensor) -> Features:
        frames = stories.flatten(0, 1).to(best_device())
        mean, spread = (frames.new_tensor(values)[:, None, None] for values in (IMAGENET_MEAN, IMAGENET_SPREAD))
        clips = ((_resized(frames, VIDEO_SIDE) + 1) / 2 - mean) / spread
        return Features(
            self._inception(_resized(frames, INCEPTION_SIDE)),
            self._video.get_video_features(clips.unflatten(0, stories.shape[:2])).pooler_output,
            self._clip.encode_all([as_image(frame) for frame in frames]),
        )


def as_image(frame: Tensor) -> Image.Image:
    return Image.fromarray(((frame + 1) * 127.5).round().byte().permute(1, 2, 0).cpu().numpy())


def frechet_distance(first: Tensor, second: Tensor) -> float:
    """Between Gaussians fitted to two sets of rows.

    The trace of the root of the covariances' product is the nuclear norm of the centred sets' product. That needs no
    matrix root, and is exact with fewer rows than features.
    """
    a, b = ((rows.double() - rows.double().mean(0)) / (len(rows) - 1) ** 0.5 for rows in (first, second))
    spread = a.square().sum() + b.square().sum() - 2 * torch.linalg.matrix_norm(a @ b.T, "nuc")
    return float((first.mean(0) - second.mean(0)).square().sum() + spread)


def _resized(frames: Tensor, side: int) -> Tensor:
    return F.interpolate(frames, side, mode="bilinear").contiguous(memory_format=torch.channels_last)


def _video_network() -> Any:
    """X-CLIP learned on eight frames. It reads a story with the first five of its positions in time."""
    folder = hub_folder(VIDEO, "config.json", WEIGHTS_FILE)
    network: Any = XCLIPModel.from_pretrained(folder)
    for layer in network.vision_model.encoder.layers:
        layer.num_frames = FRAMES
    network.mit.position_embedding.data = network.mit.position_embedding.data[:, :FRAMES]
    return network.to(best_device()).eval()
