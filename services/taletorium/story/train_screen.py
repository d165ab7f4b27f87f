"""Trains the screen's classifier on the examples that ship with it, and on the library's own words."""

import re
import tomllib
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy

from taletorium.shared.encoders import SentenceEncoder
from taletorium.shared.roster import ROSTER
from taletorium.shared.training import TimedRun, save_weights
from taletorium.story.asides import cameos
from taletorium.story.plots import Plot, known_names, load_plots
from taletorium.story.screen import ENCODER, SCREEN_FILE, Screen, Verdict, classifier, features, pieces
from taletorium.story.train import load_examples as load_wishes

EXAMPLES_FILE = Path(__file__).parent / "data/screen_examples.toml"
VERDICTS = {"fit": Verdict.FIT, "ordinary": Verdict.FIT, "peril": Verdict.PERIL, "unfit": Verdict.UNFIT}
HELD_OUT_EVERY = 10
FROM_THE_LIBRARY = {"pages": 6000, "wishes": 2400, "asides": 500, "typed": 1100}
BATCH_SIZE = 128
LEARNING_RATE = 1e-3
NOISE = 0.5
OPENINGS = ("i want", "i wish", "make", "can", "please", "then", "and then", "one day", "what if", "suddenly")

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
    """The minutes begin once the texts are encoded."""
    torch.manual_seed(0)
    encoded = work / "screen_features.safetensors"
    if not encoded.exists():
        texts, verdicts = zip(*_training_examples(Random(0)), strict=True)
        work.mkdir(parents=True, exist_ok=True)
        save_file({"features": features(SentenceEncoder(ENCODER), texts), "verdicts": torch.tensor(verdicts)}, encoded)
    data, model = load_file(encoded), classifier()
    spread = NOISE * data["features"].std(0)
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=0.1)
    run = TimedRun(model, [optimizer], work / "screen.pt", minutes)
    for _ in run:
        rows = torch.randint(len(data["verdicts"]), (BATCH_SIZE,))
        noisy = data["features"][rows] + spread * torch.randn(BATCH_SIZE, len(spread))
        run.learn(cross_entropy(model(noisy), data["verdicts"][rows]))
    save_weights(model, out / SCREEN_FILE)


def _training_examples(random: Random) -> list[Example]:
    tables, names = load_examples(held_out=False), sorted(known_names())
    examples = [(" ".join(pieces(text)), VERDICTS[name]) for name, texts in tables.items() for text in texts]
    examples += [(_varied(text, names, random), verdict) for text, verdict in examples]
    return examples + [(text, Verdict.FIT) for text in (*_library_texts(random), *_everyday_words(random))]


def _library_texts(random: Random) -> list[str]:
    plots = library_plots(held_out=False)
    sources = {
        "pages": [page for plot in plots for page in plot.pages],
        "wishes": [wish for wish, _ in load_wishes(held_out=False)],
        "asides": [text for lines in cameos().values() for text in lines.values()],
        "typed": [text for plot in plots for text in (*plot.titles, *(f"{p.name} {p.kind}" for p in plot.parts))],
    }
    split = {name: sorted({piece for text in texts for piece in pieces(text)}) for name, texts in sources.items()}
    return [piece for name, count in FROM_THE_LIBRARY.items() for piece in random.sample(split[name], count)]


def _everyday_words(random: Random) -> list[str]:
    """What children draw and what they are called, which must never be refused. Each is shown several times."""
    names = [name.lower() for name in sorted(known_names())]
    return [*cameos(), *names] * 3 + [f"{name} {random.choice(list(ROSTER))}" for name in names]


def _varied(text: str, names: list[str], random: Random) -> str:
    """With another subject or a few words before it, so that neither gives the verdict away."""
    other = random.choice([f"the {random.choice(list(ROSTER))}", random.choice(names).lower()])
    changed = re.sub(rf"^(?:max|zoe|the (?:{'|'.join(ROSTER)}))\b", other, text)
    return f"{random.choice(OPENINGS)} {changed}" if changed == text or random.random() < 0.5 else changed


def evaluate_screen(weights: Path) -> dict[str, float]:
    """The share that is stopped, of the examples and the library's pages that it was not trained on."""
    screen, held_out = Screen(weights), load_examples(held_out=True)
    held_out["library_pages"] = [page for plot in library_plots(held_out=True) for page in plot.pages]
    return {f"stops_{name}": 1 - fmean(screen.fit(texts)) for name, texts in held_out.items()}
