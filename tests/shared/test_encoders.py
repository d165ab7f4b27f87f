import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from taletorium.shared.encoders import FILES, MINILM, MOST_TOKENS, SentenceEncoder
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
