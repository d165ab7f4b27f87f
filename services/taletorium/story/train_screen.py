"""Trains the screen's classifier on the examples that ship with it, and on the library's own words."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy

from taletorium.shared.roster import ROSTER
from taletorium.shared.training import TimedRun
from taletorium.story.asides import cameos
from taletorium.story.plots import Plot, known_names, load_plots
from taletorium.story.screen import BATCH_SIZE, SCREEN_FILE, Classifier, Screen, Verdict, pieces
from taletorium.story.train import load_examples as load_wishes

EXAMPLES_FILE = Path(__file__).parent / "data/screen_examples.toml"
VERDICTS = {"fit": Verdict.FIT, "ordinary": Verdict.FIT, "peril": Verdict.PERIL, "unfit": Verdict.UNFIT}
HELD_OUT_EVERY = 10
LIBRARY_SHARE = 0.5
"""Each epoch has the examples, and so many of the library's texts for each of them."""
LEARNING_RATE = 1.5e-3
OPENINGS = ("i want", "i wish", "make", "can", "please", "then", "and then", "one day", "what if", "suddenly")
CHANGE_CHANCE = 0.3

Example = tuple[str, Verdict]


def load_examples(held_out: bool) -> dict[str, list[str]]:
    tables = tomllib.loads(EXAMPLES_FILE.read_text(encoding="utf-8"))
    texts = {name: re.split(r"\s*[|\n]\s*", "".join(groups.values()).strip()) for name, groups in tables.items()}
    return {
        name: [text for n, text in enumerate(some) if (n % HELD_OUT_EVERY == 0) == held_out]
        for name, some in texts.items()
    }


def library_plots(held_out: bool) -> list[Plot]:
    return [plot for plot in load_plots().values() if (plot.id % HELD_OUT_EVERY == 0) == held_out]


def train_screen(out: Path, work: Path, minutes: float) -> None:
    torch.manual_seed(0)
    model = Classifier().train()
    learnt = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    run = TimedRun(model, [torch.optim.AdamW(learnt.values(), LEARNING_RATE)], work / "screen.pt", minutes)
    for _, batch in zip(run, _batches(Random(run.step)), strict=False):
        texts, verdicts = zip(*batch, strict=True)
        logits = model(texts)
        run.learn(cross_entropy(logits, torch.tensor(verdicts, device=logits.device), label_smoothing=0.03))
    out.mkdir(parents=True, exist_ok=True)
    save_file({name: parameter.detach().half().cpu() for name, parameter in learnt.items()}, out / SCREEN_FILE)


def _batches(random: Random) -> Iterator[list[Example]]:
    """Epoch after epoch, with examples of like length together so that little is padding."""
    tables = load_examples(held_out=False)
    examples = [(" ".join(pieces(text)), VERDICTS[name]) for name, texts in tables.items() for text in texts]
    sources, names = _library_texts(), sorted(known_names())
    while True:
        fit = [random.choice(random.choice(sources)) for _ in range(int(LIBRARY_SHARE * len(examples)))]
        epoch = [*examples, *((text, Verdict.FIT) for text in fit)]
        epoch = [(_varied(text, names, random), verdict) for text, verdict in epoch]
        epoch.sort(key=lambda example: len(example[0]) + random.uniform(0, 15))
        batches = [epoch[start : start + BATCH_SIZE] for start in range(0, len(epoch), BATCH_SIZE)]
        yield from random.sample(batches, len(batches))


def _library_texts() -> list[list[str]]:
    """Several sources, each drawn from as often as it is listed."""
    plots = library_plots(held_out=False)
    pages = [page for plot in plots for page in plot.pages]
    asides = [text for pair in load_wishes(held_out=False) for text in pair]
    asides += [text for word, lines in cameos().items() for text in (word, *lines.values())]
    typed = [text for plot in plots for text in (*plot.titles, *(f"{p.name} {p.kind}" for p in plot.parts))]
    split = [[piece for text in texts for piece in pieces(text)] for texts in (pages, asides, typed)]
    return [split[0], split[0], split[0], split[1], split[2]]


def _varied(text: str, names: list[str], random: Random) -> str:
    """Another subject or a few words before it, so that neither gives the verdict away."""

    def someone(found: re.Match[str]) -> str:
        other = random.choice([f"the {random.choice(list(ROSTER))}", random.choice(names).lower()])
        return other if random.random() < CHANGE_CHANCE else found[0]

    text = re.sub(rf"^(?:max|zoe|the (?:{'|'.join(ROSTER)}))\b", someone, text)
    return f"{random.choice(OPENINGS)} {text}" if random.random() < CHANGE_CHANCE else text


def evaluate_screen(weights: Path) -> dict[str, float]:
    """The share that is stopped, of the examples and the library's pages that it was not trained on."""
    screen, held_out = Screen(weights), load_examples(held_out=True)
    held_out["library_pages"] = [page for plot in library_plots(held_out=True) for page in plot.pages]
    return {f"stops_{name}": 1 - fmean(screen.fit(texts)) for name, texts in held_out.items()}
