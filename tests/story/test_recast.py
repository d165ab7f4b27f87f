from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taletorium.story.casting import Role, assign_parts, roles_for, settle_cast
from taletorium.story.plots import Character, Plot, load_plots
from taletorium.story.recast import recast
from taletorium.story.words import mentions, sentences, swap_noun

NELL, GIANT = Character("mouse", "Nell", "she"), Character("giant", "", "he")


def recast_page(text, *cast, parts=(NELL, GIANT)):
    return recast(text, parts, [Role(member, part) for part, member in enumerate(cast)])


def cast_plot(plot, cast):
    return roles_for(plot, cast, assign_parts(plot, cast, {})[0])


@pytest.mark.parametrize(
    ("player", "text", "expected"),
    [
        (
            Character("owl", "Zoë", "she"),
            "A mouse called Nell hid. Nell's paws hurt.",
            "An owl called Zoë hid. Zoë's wings hurt.",
        ),
        (
            Character("elf", "", "she"),
            'Nell the mouse ran. "Stop, Nell!" Poor Nell fell.',
            'The elf ran. "Stop, Elf!" The poor elf fell.',
        ),
        (
            Character("boy", "Al", "he"),
            "Nell lost her hat. It helped her find her paw.",
            "Al the boy lost his hat. It helped him find his hand.",
        ),
        (Character("giant", "Jo", "she"), "Nell the mouse met two mice.", "Jo the giant met two giants."),
        (
            Character("owl", "Jo", "she"),
            '"Oh!" squeaked Nell. The gate squeaked.',
            '"Oh!" hooted Jo the owl. The gate squeaked.',
        ),
        (Character("cat", r"\1 <b>", "she"), "Nell ran.", r"\1 <b> the cat ran."),
    ],
)
def test_the_hero_is_recast(player, text, expected):
    assert recast_page(text, player) == expected


def test_a_nameless_part_gets_a_name_and_two_parts_can_trade_kinds():
    cast = Character("giant", "", "she"), Character("mouse", "Bo", "he")
    assert recast_page("Nell met the giant. The giant sat.", *cast) == "The giant met Bo the mouse. Bo sat."


def test_a_kind_that_is_used_as_a_name_is_recast_as_one():
    text, parts = "Then Grandma came. Grandma sat.", [Character("grandma", "", "she")]
    players = [Character("pig", "Jo", "she"), Character("pig", "", "she"), Character("grandma", "", "she")]
    assert [recast_page(text, player, parts=parts) for player in players] == [
        "Then Jo the pig came. Jo sat.",
        "Then the pig came. The pig sat.",
        "Then Grandma came. Grandma sat.",
    ]


def test_kinds_and_names_imply_pronouns_and_twins_get_names():
    cast = [Character("queen"), Character("cat", "Mr. Tibbs"), Character("owl", "Tom", "she"), Character("fox", "Twig")]
    *settled, pig, other_pig = settle_cast([*cast, Character("pig"), Character("pig")], Random(0))
    assert [member.pronoun for member in settled] == ["she", "he", "she", ""]
    assert "" != pig.name != other_pig.name != ""


def test_a_part_that_flies_goes_to_someone_who_can():
    parts = (NELL, Character("owl", "Al", "he"))
    plot = Plot(0, ("Up",), parts, (frozenset(), frozenset(["flight"])), ("opening",), ("Al flew up with Nell.",))
    roles = cast_plot(plot, [Character("cat"), Character("pig"), Character("bat")])
    assert [(role.part, role.member.pronoun) for role in roles[::2]] == [(0, "she"), (1, "he")]


@given(st.sampled_from([plot.id for plot in load_plots().values() if not plot.is_open]))
def test_no_old_name_survives_in_any_plot(plot_id):
    plot = load_plots()[plot_id]
    cast = [Character("llama", "Łucja"), Character("alien"), Character("doctor", "Mary Ann"), Character("worm", "X")]
    text = recast(plot.text, plot.parts, roles_for(plot, cast, dict(enumerate(range(len(plot.parts))))))
    assert mentions(text, "Łucja")
    assert not any(part.name and mentions(text, part.name) for part in plot.parts)
    assert " ".join(sentences(text)) == text


def test_a_swapped_noun_keeps_its_number_capital_and_article():
    assert swap_noun("A kite! Kites fly. A kitten.", "kite", "egg") == "An egg! Eggs fly. A kitten."


@given(st.text(st.sampled_from('aB ."!?')))
def test_splitting_into_sentences_loses_nothing(text):
    assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")
