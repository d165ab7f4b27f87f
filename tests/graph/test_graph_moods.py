import pytest

from taletorium.graph.service import answer
from taletorium.v1.graph_pb2 import ReadPageRequest


@pytest.mark.parametrize(
    ("text", "moods"),
    [
        ("The owl was sad. The fox sat on a log.", {"owl": "sad"}),
        ("A sleepy bear met a fox.", {"bear": "sleepy"}),
        ("The owl looked at the fox and sobbed.", {"owl": "sad"}),
        ("The fox frightened the hen.", {"hen": "scared"}),
        ("The hen was frightened by the fox.", {"hen": "scared"}),
        ("The king looked at the cake angrily.", {"king": "angry"}),
        ("The girl was lonely. Then she found a puppy and smiled.", {"girl": "happy"}),
        ("The owl and the fox laughed.", {"owl": "happy", "fox": "happy"}),
        ("The boy began to cry.", {"boy": "sad"}),
        ('"I am so tired," said the dragon.', {"dragon": "sleepy"}),
        ('"Hooray!" cried the boy.', {}),
        ("The mouse was not afraid.", {}),
        ("The mouse was no longer afraid.", {}),
        ("The goat crossed the bridge.", {}),
        ("The bear slept. Then he woke up.", {}),
    ],
)
def test_the_text_says_who_feels_what(text, moods):
    stage = answer(ReadPageRequest(text=text)).stage
    assert {staged.node.kind: staged.node.mood for staged in stage if staged.node.mood} == moods
