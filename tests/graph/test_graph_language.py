import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from taletorium.graph.words import USUAL_COLORS
from taletorium.shared import language, lexicon
from taletorium.shared.colors import COLORS, PALETTE
from taletorium.shared.errors import Code, Refusal


@pytest.mark.parametrize(
    ("noun", "noun_class"),
    [
        ("mole", "animal"),
        ("wolves", "animal"),
        ("queen", "person"),
        ("wyvern", "creature"),
        ("picnic rug", "artifact"),
        ("beak", "body part"),
        ("idea", "abstract"),
        ("snorfle", None),
    ],
)
def test_a_noun_has_the_class_of_its_sense_in_a_tale(noun, noun_class):
    assert lexicon.noun_class(noun) == noun_class


def test_hypernyms_run_from_the_nearest():
    chain = lexicon.hypernyms("crow")
    assert chain.index("crow") < chain.index("bird") < chain.index("animal")


def test_every_chosen_colour_has_a_hex():
    assert {*USUAL_COLORS.values(), *PALETTE} <= COLORS.keys()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(language, "user_cache_path", lambda name: tmp_path)
    return tmp_path


def test_two_first_runs_download_once(empty_cache, monkeypatch):
    downloads = []

    async def download(work):
        downloads.append(work)
        (work / "package/site-packages/en_core_web_md/en_core_web_md-3.8.0").mkdir(parents=True)
        time.sleep(0.05)

    monkeypatch.setattr(language, "_download", download)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: language.pipeline_folder(), range(2))
    assert first == second == language.pipeline_folder()
    assert first.is_dir()
    assert len(downloads) == 1


def test_a_failed_download_is_refused_and_leaves_nothing(empty_cache, monkeypatch):
    async def download(work):
        (work / "package").mkdir()
        raise ConnectionError

    monkeypatch.setattr(language, "_download", download)
    with pytest.raises(Refusal, match="could not download spaCy's en_core_web_md") as refusal:
        language.pipeline_folder()
    assert refusal.value.code is Code.UNAVAILABLE
    assert not [path for path in empty_cache.iterdir() if path.is_dir()]
