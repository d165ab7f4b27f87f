"""A file as people really save it gives the same result as a clean one."""

import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.cli.drawing_files import read_drawings
from taletorium.cli.story_files import Story, read_story
from taletorium.shared.errors import Refusal

PAGES = [
    "Once upon a time there was an owl called Pip, who lived in a tall tree beside the river.",
    '"I can\'t sleep," said Zoë. So they sat on a green bench and counted all of the stars.',
]
STORY = "\n\n".join(PAGES) + "\n"
ROW = {"word": "hot air balloon", "drawing": [[[0, 100, 255], [10, 200, 30]], [[5], [6]]]}
DRAWINGS = (json.dumps(ROW) + "\n") * 2


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


def curly(text):
    return "".join(part + "“”"[n % 2] for n, part in enumerate(text.replace("'", "’").split('"')))[:-1]


SAVED = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "curly quotes": curly,
    "wrapped narrow": lambda text: wrapped(text, 32),
    "wrapped wide": lambda text: wrapped(text, 72),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\t\n\n"),
    "no last newline": str.rstrip,
    "indented": lambda text: textwrap.indent(text, "\t"),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    file = tmp_path_factory.mktemp("files") / "owl.txt"

    def save(text):
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    return save


@pytest.mark.parametrize("title", ["", "The Owl\n", "The owl who woke\n\n", "# The Owl\n"])
@pytest.mark.parametrize("way", SAVED)
def test_stories(saved, way, title):
    assert read_story(saved(SAVED[way](title + STORY))) == Story(title.strip("#\n ") or "owl", PAGES)


@pytest.mark.parametrize("title", ["", "My drawings\n\n"])
@pytest.mark.parametrize("way", SAVED)
def test_drawings(saved, way, title):
    drawings = read_drawings(saved(SAVED[way](title + DRAWINGS)))
    assert [{"word": d.word, "drawing": [[s.x, s.y] for s in d.strokes]} for d in drawings] == [ROW, ROW]


@given(st.integers(3, 60))
def test_drawings_cut_at_any_column(saved, width):
    line = json.dumps(ROW)
    cut = "\n".join(line[start : start + width] for start in range(0, len(line), width))
    assert read_drawings(saved(cut)) == read_drawings(saved(line))


def test_raw_drawings_have_times(saved):
    (drawing,) = read_drawings(saved('{"drawing": [[[0.5, 9], [1, 2], [0, 17]]]}'))
    assert (drawing.word, drawing.strokes[0].x, drawing.strokes[0].y) == ("", [0.5, 9], [1, 2])


@pytest.mark.parametrize("title", ["", "The Owl\n", "The Owl\n\n"])
def test_with_no_blank_line_each_line_is_a_page(saved, title):
    assert read_story(saved(title + "\n".join(PAGES))).pages == PAGES


@pytest.mark.parametrize("text", ["Once upon a time\nthere was an owl.", "THE OWL SAT ON THE OLD GREEN\nFENCE."])
def test_a_sentences_first_line_is_not_a_title(saved, text):
    assert read_story(saved(text)) == Story("owl", [text.replace("\n", " ")])


def test_a_lone_line_is_a_page_and_not_a_title(saved):
    assert read_story(saved("the owl sat down\n")) == Story("owl", ["the owl sat down"])


@given(
    st.lists(
        st.sampled_from(["Mr. Fox ran home.", '"Stop!" she said.', "It was " + "very " * 60 + "late."]), min_size=1
    ),
    st.integers(1, 30),
)
def test_a_long_paragraph_is_split_between_sentences(saved, sentences, times):
    paragraph = " ".join(sentences * times)
    pages = read_story(saved(paragraph)).pages
    assert " ".join(pages) == paragraph
    assert all(len(page) <= 2000 and page.endswith(("home.", "said.", "late.")) for page in pages)


def test_a_sentence_longer_than_a_page_loses_nothing(saved):
    for text in ("on and " * 900 + "on.", "x" * 4500):
        pages = read_story(saved(text)).pages
        assert "".join(pages).replace(" ", "") == text.replace(" ", "")
        assert max(map(len, pages)) <= 2000


@pytest.mark.parametrize(
    ("read", "content", "words"),
    [
        (read_story, " \n* * *\n", "has no text"),
        (read_story, "Zoë ran.".encode("cp1252"), "not UTF-8"),
        (read_story, "Pip ran.".encode("utf-16-le"), "not UTF-8"),
        (read_story, "Pip\x07 ran.", "control character"),
        (read_story, "Pip ran.\n\n" * 301, "301 pages"),
        (read_drawings, "Pip ran.", "no drawings"),
        (read_drawings, '[{"drawing": []}]', "line 1: each drawing"),
        (read_drawings, DRAWINGS + '{"drawing": [[[0', "line 3: this is not valid JSON"),
        (read_drawings, '{"word": "boat"}', '"drawing"'),
        (read_drawings, '{"drawing": []}', "no strokes"),
        (read_drawings, '{"drawing": [[["1"], [true]]]}', "stroke 1"),
        (read_drawings, '{"word": "big red\nbus", "drawing": [[[1], [1]]]}', "breaks inside"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(saved, read, content, words):
    with pytest.raises(Refusal, match=words):
        read(saved(content))


def test_an_emoji_after_a_full_stop_still_ends_a_line(tmp_path):
    lines = ["Pip Slept. 😴", "He woke! ☀️ 🐦", "He flew."]
    (tmp_path / "pip.txt").write_text("\n".join(lines), encoding="utf-8")
    assert read_story(tmp_path / "pip.txt").pages == lines
