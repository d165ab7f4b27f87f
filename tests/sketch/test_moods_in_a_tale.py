from processes import Tale, node_of


def test_a_face_follows_the_text_while_the_strokes_stay(gateway):
    tale = Tale(gateway, cast=[])
    texts = ["The bear was sad.", "The bear found a cake and laughed.", "The bear sat on a bench."]
    sad, happy, calm = (node_of(tale.advance(text=text), "bear") for text in texts)
    assert (sad.mood, happy.mood, calm.mood) == ("sad", "happy", "")
    assert sad.strokes == happy.strokes == calm.strokes
    assert "tear" in {stroke.feature for stroke in sad.expression} - {stroke.feature for stroke in happy.expression}
    assert not calm.expression
