import subprocess
import sys
import zipfile

from processes import ENVIRONMENT, ROOT


def test_the_wheel_holds_every_file_and_tells_a_tale_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        shipped = set(archive.namelist())
    for root in (ROOT / "services", ROOT / "shared"):
        files = [path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert {path.relative_to(root).as_posix() for path in files} <= shipped

    program = "import taletorium.cli.main as cli; print(cli.__file__); cli.main()"
    command = [
        sys.executable,
        "-c",
        program,
        "tell",
        "--title",
        "Jam",
        "--cast",
        "bear",
        "--pages",
        "1",
        "--out",
        "out",
    ]
    environment = ENVIRONMENT | {"PYTHONPATH": str(tmp_path / "site")}
    told = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert told.returncode == 0, told.stderr
    assert told.stdout.startswith(str(tmp_path / "site"))
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"tale.json", "page-1.svg"}


def test_help_and_the_gateway_load_no_model_library():
    program = "import sys, taletorium.cli.main, taletorium.cli.suite, taletorium.cli.tell; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "spacy", "transformers"} & set(modules)


def test_the_api_pages_example_runs(start_gateway):
    example = (ROOT / "docs/api.md").read_text().split("```python")[1].split("```")[0]
    program = example.replace("localhost:50051", start_gateway(keys=[]).address)
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "Pip" in printed
    assert "'owl'" in printed
