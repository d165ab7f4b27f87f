import pytest

from taletorium.shared.catalogue import FIGURE_CATEGORIES, figure_of
from taletorium.shared.faces import BROW, EYE, LOOKS, MOUTH, expression, shown_strokes
from taletorium.sketch.doodler import Doodle
from taletorium.sketch.figures import build_figure
from taletorium.sketch.service import on_grid
from taletorium.v1.page_pb2 import Node, Stroke


def feeling(figure, mood):
    doodle = on_grid(Doodle(*build_figure(figure, 0)))
    node = Node(strokes=doodle.strokes, aspect=doodle.aspect, mood=mood)
    node.expression.extend(expression(node))
    return node


def marked(strokes, feature):
    return [stroke for stroke in strokes if stroke.feature == feature]


def test_every_being_shows_its_mood():
    beings = [figure for figure in FIGURE_CATEGORIES if figure_of(figure)]
    assert [figure for figure in beings if not feeling(figure, "sad").expression] == []


def test_each_mood_has_its_own_face_on_the_same_body():
    nodes = [feeling("girl", mood) for mood in ("", *LOOKS)]
    assert len({str(shown_strokes(node)) for node in nodes}) == len(nodes)
    assert len({str([stroke for stroke in shown_strokes(node) if not stroke.feature]) for node in nodes}) == 1
    assert all(len(marked(shown_strokes(node), EYE)) == 2 for node in nodes)


@pytest.mark.parametrize("figure", ["king", "frog", "dragon"])
def test_a_sad_mouth_turns_down_and_a_happy_one_up(figure):
    def sag(mood):
        (mouth,) = marked(feeling(figure, mood).expression, MOUTH)
        return mouth.y[4] - (mouth.y[0] + mouth.y[8]) / 2

    assert sag("sad") < 0 < sag("happy")


def test_angry_brows_slope_down_to_the_nose():
    for brow in marked(feeling("owl", "angry").expression, BROW):
        (_, inner_y), (_, outer_y) = sorted(zip(brow.x, brow.y, strict=True), key=lambda point: abs(point[0] - 128))
        assert inner_y > outer_y


def test_a_drawing_with_no_marked_face_is_left_alone():
    assert expression(Node(strokes=[Stroke(x=[0, 255], y=[0, 255])], aspect=1, mood="happy")) == []
