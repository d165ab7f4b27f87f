import numpy as np
import open_clip
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from taletorium.shared import clip
from taletorium.shared.encoders import FILES, MINILM, MOST_TOKENS, SentenceEncoder
from taletorium.shared.layers import Layers
from taletorium.shared.pretrained import hub_folder
from taletorium.story.screen import ENCODER

TEXTS = ["Pip the owl sat on a green bench.", "", "Zoë's CAFÉ, 月 🌙!", "one, two, buckle my shoe; " * 40]


@pytest.mark.parametrize("name", [MINILM, ENCODER])
@torch.no_grad()
def test_an_encoder_gives_what_transformers_gives(name):
    folder, layers = hub_folder(name, *FILES), [0, 3, -1]
    tokenizer, model, ours = (
        AutoTokenizer.from_pretrained(folder),
        AutoModel.from_pretrained(folder),
        SentenceEncoder(name),
    )
    found = torch.cat([ours.mean_states(TEXTS[:-1], layers), ours.mean_states(TEXTS[-1:], layers)])
    for text, row in zip(TEXTS, found, strict=True):
        tokens = tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        states = model(**tokens, output_hidden_states=True).hidden_states
        torch.testing.assert_close(row, torch.cat([states[layer][0].mean(0) for layer in layers]), atol=1e-4, rtol=0)


@torch.no_grad()
def test_clip_gives_what_open_clip_gives():
    weights = hub_folder(clip.REPOSITORY, clip.WEIGHTS_FILE) / clip.WEIGHTS_FILE
    with torch.device("meta"):  # so that no random weights are drawn
        model = open_clip.CLIP(**open_clip.get_model_config("ViT-B-32-quickgelu")).eval()
    model.load_state_dict(load_file(weights), assign=True)
    model.attn_mask = torch.full((clip.CONTEXT,) * 2, -torch.inf).triu(1)
    texts = [*TEXTS[:-1], "“It’s 10 o’clock,” said Mr. O'Hare... Don't!"]
    expected = model.encode_text(open_clip.tokenize(texts), normalize=True)
    torch.testing.assert_close(clip.text_encoder().encode(texts), expected, atol=1e-5, rtol=0)
    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)).resize((448, 448))
    expected = model.encode_image(open_clip.image_transform(clip.SIDE, is_train=False)(photo)[None], normalize=True)
    torch.testing.assert_close(clip.ClipImageEncoder().encode(photo), expected[0], atol=1e-5, rtol=0)


@pytest.mark.parametrize("rows", [1, 8, 9, 128, 300])
@pytest.mark.parametrize("are_kept", [True, False])
def test_a_product_is_the_same_however_its_rows_are_padded_and_split(tmp_path, rows, are_kept):
    torch.manual_seed(rows)
    layer, x = torch.nn.Linear(24, 5).requires_grad_(False), torch.randn(1, rows, 24)
    save_file(layer.state_dict(), tmp_path / "layer.safetensors")
    torch.testing.assert_close(Layers(tmp_path / "layer.safetensors", are_kept).linear("", x), layer(x))
