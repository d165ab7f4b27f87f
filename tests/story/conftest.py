import pytest

from taletorium.story.episodes import Episodes
from taletorium.story.library import Library
from taletorium.story.planner import Planner
from taletorium.story.screen import Screen


@pytest.fixture(scope="package")
def screen():
    return Screen()


@pytest.fixture(scope="package")
def planner(screen):
    return Planner(Episodes(Library(), screen))
