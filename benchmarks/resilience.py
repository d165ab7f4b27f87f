"""Runs the long form of one of the gateway's trials, and prints its figures. The tests run the short forms."""

import argparse
import sys
from pathlib import Path

import pytest

TRIALS = {
    "kills": "test_kills.py",
    "overload": "test_overload.py",
    "long-tale": "test_long_tale.py",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="+", choices=TRIALS)
    files = [str(Path(__file__).parents[1] / "tests/gateway" / TRIALS[name]) for name in parser.parse_args().trials]
    sys.exit(pytest.main([*files, "--long", "--quiet", "--capture=no"]))
