import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.shared.strokes import check_drawing, fit_to_grid
from taletorium.v1.page_pb2 import PenStroke

numbers = st.floats(-1e12, 1e12)
drawings = st.lists(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=8), min_size=1, max_size=4)


@given(drawings)
def test_any_checked_drawing_fits_the_grid_with_all_its_points(lines):
    strokes = [PenStroke(x=[x for x, _ in line], y=[y for _, y in line]) for line in lines]
    check_drawing(strokes)
    fitted, aspect = fit_to_grid(strokes)
    assert [len(stroke.x) for stroke in fitted] == [len(line) for line in lines]
    assert all(0 <= value <= 255 for stroke in fitted for value in (*stroke.x, *stroke.y))
    assert 1 / 12.01 <= aspect <= 12.01


@given(st.floats(0.001, 1000), st.floats(-5000, 5000))
def test_scale_and_position_do_not_matter(scale, shift):
    stroke = PenStroke(x=[v * scale + shift for v in (0, 20, 100)], y=[v * scale + shift for v in (50, 0, 10)])
    (fitted,), aspect = fit_to_grid([stroke])
    assert (fitted.x, fitted.y, aspect) == ([0, 51, 255], [255, 0, 51], pytest.approx(2))
