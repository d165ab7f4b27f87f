import pytest
import torch
from peft import set_peft_model_state_dict
from safetensors.torch import load_file

from taletorium.shared.pretrained import hub_folder
from taletorium.story import language_model
from taletorium.story.language_model import ADAPTER_FILE, BASE_FILES, BASE_MODEL, WEIGHTS, LanguageModel, load_network
from taletorium.story.train import load_base
from taletorium.story.writer import prompt

WISH = prompt("a cloud shaped like a rabbit with a long purple scarf")


@pytest.fixture(scope="module")
def model():
    return LanguageModel()


@torch.inference_mode()
def test_the_network_gives_the_chances_that_transformers_gives():
    tokenizer, reference = load_base()
    set_peft_model_state_dict(reference, load_file(WEIGHTS / ADAPTER_FILE))
    network = load_network(hub_folder(BASE_MODEL, *BASE_FILES), WEIGHTS / ADAPTER_FILE)
    asked, granted = (tokenizer.encode(text) for text in (WISH, " There was a cloud shaped like a rabbit."))
    tokens, cache = torch.tensor(asked + granted, device=reference.device), network.empty_cache(64)
    network(tokens[: len(asked)], 0, cache, last=1)
    ours = network(tokens[len(asked) :], len(asked), cache, last=len(granted)).softmax(1)
    theirs = reference.float()(tokens[None]).logits[0, len(asked) :].softmax(1)
    assert (ours - theirs).abs().max() < 0.1


def test_guessing_saves_passes_and_changes_no_word(monkeypatch):
    passes = []
    model = LanguageModel(between_steps=lambda: passes.append(None))
    *_, guessing = model.line(WISH, seed=1, temperature=0.7, most_tokens=30)
    passes_when_guessing = len(passes)
    monkeypatch.setattr(language_model, "GUESSED_TOKENS", 0)
    *_, plain = model.line(WISH, seed=1, temperature=0.7, most_tokens=30)
    assert guessing == plain
    assert passes_when_guessing < len(passes) - passes_when_guessing


def test_two_lines_written_in_turns_are_as_if_written_alone(model):
    def lines():
        return [model.line(prompt("a party"), seed, temperature=1.2, most_tokens=5) for seed in (1, 2)]

    assert list(zip(*lines(), strict=True)) == list(zip(*map(list, lines()), strict=True))
