"""The commands, as a user runs them."""

import json
from xml.etree import ElementTree

import pytest

from processes import BOAT, BOAT_FILE, ENVIRONMENT, ROOT, SECRET_KEY, run
from taletorium.cli.tell import parse_cast
from taletorium.shared.catalogue import CATEGORIES
from taletorium.shared.strokes import fit_to_grid

NODE_FIELDS = {
    "id",
    "name",
    "kind",
    "category",
    "color",
    "color_hex",
    "weight",
    "flipped",
    "box",
    "strokes",
    "mentions",
}


@pytest.fixture
def remote(gateway):
    return ["--gateway", gateway.address, "--api-key", SECRET_KEY]


def test_tell_gives_six_pages_and_the_boat_joins_page_three(tmp_path):
    (tmp_path / "page-7.svg").write_text("from a longer tale")
    cast, doodle = "Pip the owl,dragon", f"2:{BOAT_FILE}"
    result = run("tell", "--title", "The Lost Moon", "--cast", cast, "--doodle", doodle, "--seed", 1, "--out", tmp_path)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert str(tmp_path) in result.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"tale.json", *(f"page-{n}.svg" for n in range(1, 7))}
    pages = json.loads((tmp_path / "tale.json").read_text())["pages"]
    assert [page["is_ending"] for page in pages] == [False] * 5 + [True]
    assert all(page["text"] and page["nodes"] and set(page["nodes"][0]) >= NODE_FIELDS for page in pages)
    assert {("Pip", "owl"), ("dragon", "dragon")} <= {(node["name"], node["category"]) for node in pages[0]["nodes"]}
    (boat,) = [node for node in pages[2]["nodes"] if node["kind"] == "boat"]
    assert "boat" in pages[2]["text"]
    assert [(s["x"], s["y"]) for s in boat["strokes"]] == [(s.x, s.y) for s in fit_to_grid(BOAT)[0]]
    assert ElementTree.parse(tmp_path / "page-3.svg").find(f"*[@data-node='{boat['id']}']") is not None


def test_draw_illustrates_each_file_alone_and_through_a_gateway(tmp_path, remote, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPROFILEIMPORTTIME", "1")
    story = tmp_path / "fable.txt"
    story.write_text("The Hare\n\nA hare sat under a tree.\n\nThe damned wolf killed a sheep.\n")
    for folder, options in (("alone", []), ("remote", remote)):
        result = run("draw", story, "--out", tmp_path / folder, "--format", "json", *options)
        assert result.returncode == 0, result.stderr
        assert "taletorium.cli.output" in result.stderr and "painter" not in result.stderr
        assert [path.name for path in (tmp_path / folder / "fable").iterdir()] == ["tale.json"]
        tale = json.loads((tmp_path / folder / "fable/tale.json").read_text())
        assert (tale["title"], len(tale["pages"])) == ("The Hare", 2)
        assert {node["kind"]: node["category"] for node in tale["pages"][0]["nodes"]} == {
            "hare": "rabbit",
            "tree": "tree",
        }


def test_draw_writes_only_the_books_that_are_asked_for(tmp_path, remote):
    result = run("draw", ROOT / "examples/the-kite.txt", "--out", tmp_path, "--format", "PDF, colouring,html", *remote)
    assert result.returncode == 0, result.stderr
    starts = {path.name: path.read_bytes()[:5] for path in (tmp_path / "the-kite").iterdir()}
    assert starts == {"book.pdf": b"%PDF-", "coloring-book.pdf": b"%PDF-", "book.html": b"<!doc"}


def test_png_is_a_painting_for_each_page(tmp_path):
    (tmp_path / "hare.txt").write_text("A hare sat under a tree.\n\nThe hare slept.\n")
    (tmp_path / "hare").mkdir()
    (tmp_path / "hare/page-3.png").write_text("from a longer tale")
    result = run("draw", tmp_path / "hare.txt", "--out", tmp_path, "--format", "png")
    assert result.returncode == 0, result.stderr
    starts = {path.name: path.read_bytes()[:4] for path in (tmp_path / "hare").iterdir()}
    assert starts == {"page-1.png": b"\x89PNG", "page-2.png": b"\x89PNG"}


def test_what_sketch_draws_recognize_names(remote):
    sketched = run("sketch", "house", "teddy bear", "--count", 2, "--seed", 3)
    rows = [json.loads(line) for line in sketched.stdout.splitlines()]
    assert [row["word"] for row in rows] == ["house", "house", "teddy bear", "teddy bear"]
    assert rows[0]["drawing"] != rows[1]["drawing"]
    assert run("sketch", "house", "teddy bear", "--count", 2, "--seed", 3, *remote).stdout == sketched.stdout
    answers = [json.loads(line) for line in run("recognize", "-", *remote, stdin=sketched.stdout).stdout.splitlines()]
    assert len(answers) == 4
    assert (answers[0]["guesses"][0]["category"], answers[0]["sure"]) == ("house", True)
    for guesses in (answer["guesses"] for answer in answers):
        assert len(guesses) >= 3
        assert {guess["category"] for guess in guesses} <= set(CATEGORIES)
        assert guesses == sorted(guesses, key=lambda guess: -guess["probability"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("tell --title= --out {}/out", "title is empty"),
        ("tell --title Jam --cast Zoë --out {}/out", "Zoë the girl"),
        ("tell --title Jam --pages 301 --out {}/out", "--pages"),
        ("tell --title Jam --format gif --out {}/out", "it takes json, svg, png"),
        ("tell --title Jam --format docx --out {}/out", "it takes json, svg, png, pdf, coloring, html"),
        ("tell --title Jam --doodle boat --out {}/out", "PAGE:FILE"),
        ("tell --title Jam --doodle 9:boat --out {}/out", "page 9"),
        ("tell --title Jam --doodle 2:{}/nan.ndjson --out {}/out", "NaN"),
        ("tell --title J\udcffm --out {}/out", "not valid UTF-8"),
        ("draw {}/picture.png --out {}/out", "not UTF-8 text"),
        ("draw {}/missing.txt --out {}/out", "No such file"),
        ("draw {}/a/tale.txt {}/b/Tale.md --out {}/out", "would both be written"),
        ("recognize {}", "Is a directory"),
        ("eval layout", "needs --data"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, words):
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (tmp_path / "nan.ndjson").write_text('{"drawing": [[[0, NaN], [0, 1]]]}')
    result = run(*(argument.replace("{}", str(tmp_path)) for argument in arguments.split()))
    (line,) = result.stderr.splitlines()
    assert words in line
    assert result.returncode != 0
    assert not (tmp_path / "out").exists()


def test_a_gateways_refusal_is_one_line(gateway, tmp_path):
    result = run("tell", "--title", "Jam", "--out", tmp_path, "--gateway", gateway.address)
    assert (result.returncode, result.stderr) == (1, "taletorium: this call needs a valid key in X-Api-Key\n")


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("Pip the owl,dragon", [("Pip", "owl", ""), ("", "dragon", "")]),
        (" Zoë the teddy bear , and a frog (She),", [("Zoë", "teddy bear", ""), ("", "a frog", "she")]),
        ("a cat called Tom and Queen Bea", [("Tom", "a cat", ""), ("Bea", "Queen", "")]),
        ("Tom the black and white cat and Dragon", [("Tom", "black and white cat", ""), ("", "Dragon", "")]),
        ("queen bee", [("", "queen bee", "")]),
        ("", []),
    ],
)
def test_casts_as_people_type_them(text, cast):
    assert [(member.name, member.kind, member.pronoun) for member in parse_cast(text)] == cast
