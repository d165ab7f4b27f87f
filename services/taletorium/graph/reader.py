"""Reads one page of a tale into a graph of things to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from taletorium.graph import players
from taletorium.graph.changes import read_changes
from taletorium.graph.edges import read_edges
from taletorium.graph.looks import describe_in_passing, read_looks, settle_looks
from taletorium.graph.memory import Edge, Entity, Memory
from taletorium.graph.moods import read_moods
from taletorium.graph.naming import is_description
from taletorium.graph.nouns import resolve_noun
from taletorium.graph.parsing import parse
from taletorium.graph.phrases import read_phrase
from taletorium.graph.pronouns import invent_referent, resolve_pronoun
from taletorium.graph.ranker import Chooser, choose_likeliest
from taletorium.graph.reading import Mention, Reading
from taletorium.graph.setting import darken_for_the_moon, read_setting, whiten_for_a_snowman
from taletorium.graph.speech import begin_quotation
from taletorium.graph.stage import MOST_NODES, choose_stage
from taletorium.graph.syntax import first_of_list, governing_verb, joined
from taletorium.graph.tokens import word_of
from taletorium.shared.language import english


@dataclass(frozen=True)
class Staged:
    entity: Entity
    mentions: list[tuple[int, int]]
    sentence: str  # the first that mentions it
    mood: str


@dataclass(frozen=True)
class PageGraph:
    stage: list[Staged]
    edges: list[Edge]
    mentions: list[Mention]  # also of those who are not on stage


def read_page(
    text: str,
    memory: Memory,
    cast: Sequence[players.CastMember] = (),
    drawn: Sequence[players.Drawing] = (),
    removed_ids: Sequence[str] = (),
    seed: int = 0,
    choose: Chooser = choose_likeliest,
) -> PageGraph:
    """Brings `memory` up to the end of the page, setting included."""
    players.admit_cast(memory, cast)
    settled = {entity.id for entity in memory.entities if entity.color}
    reading = Reading(memory, settled, displaced=players.admit_drawings(memory, drawn))
    players.rub_out(memory, removed_ids)

    known_names = {
        entity.name: entity.kind for entity in memory.current() if entity.name not in ("", entity.kind.title())
    }
    known_kinds = frozenset(entity.kind for entity in memory.entities if entity.cast_number or entity.is_drawing)
    _read_sentences(parse(english(), text, known_names, known_kinds), known_kinds, reading, choose)

    stage, edges = choose_stage(reading)
    settle_looks(stage, seed)
    darken_for_the_moon(stage, memory.setting)
    whiten_for_a_snowman(stage, memory.setting)
    memory.stage, memory.edges = [entity.id for entity in stage], edges
    players.say_goodbye(memory)
    memory.forget_the_faintest()
    moods = read_moods(reading)
    return PageGraph(
        [_staged(entity, text, reading, moods.get(entity.id, "")) for entity in stage],
        edges,
        list(reading.mentions.values()),
    )


def _read_sentences(doc: Doc, known_kinds: frozenset[str], reading: Reading, choose: Chooser) -> None:
    narration, quotation = None, 0
    for sentence in doc.sents if len(doc) else ():
        speech = word_of(sentence[0]).speech
        reading.begin_sentence(is_spoken=bool(speech))
        if speech and speech != quotation:
            begin_quotation(sentence[0], narration, reading)
        narration, quotation = narration if speech else sentence, speech
        _read_mentions(sentence, known_kinds, reading, choose)
        for read in (read_changes, read_looks, read_edges, read_setting):
            read(sentence, reading)
        if not speech and (subject := reading.subjects_of(sentence.root)):
            reading.memory.subject = [entity.id for entity in subject[:MOST_NODES]]


def _read_mentions(sentence: Span, known_kinds: frozenset[str], reading: Reading, choose: Chooser) -> None:
    """A pronoun that nothing before it fits may look ahead: "As he walked, the fox sang"."""
    waiting = []
    known_kinds |= {entity.kind for entity in reading.memory.entities if entity.has_acted and entity.is_character}
    for token in sentence:
        if not (phrase := read_phrase(token, known_kinds)):
            (reading.note_relative if token.lower_ == "who" else reading.note_undrawn)(token)
            continue
        entities = resolve_pronoun(phrase, reading, choose) if phrase.pronoun else resolve_noun(phrase, reading)
        if entities:
            reading.note(phrase, entities)
            describe_in_passing(phrase, reading)
            _note_party(phrase.token, reading)
        elif phrase.pronoun in ("he", "she", "i"):
            waiting.append(phrase)
    for phrase in waiting:
        if entities := resolve_pronoun(phrase, reading, choose) or invent_referent(phrase, reading):
            reading.note(phrase, entities)


def _note_party(token: Token, reading: Reading) -> None:
    """ "The owl and the hare" go together, as do "Pip went with Ada", until another of the cast takes the lead."""
    first, memory = first_of_list(token), reading.memory
    together = reading.entities_at(*joined([first]))
    if first.head.lower_ == "with" and (verb := governing_verb(first)) and together[0].is_character:
        together = list(dict.fromkeys(reading.subjects_of(verb) + together))
    if len(together) > len(reading.entities_at(token)):
        memory.party = [entity.id for entity in together[:MOST_NODES]]
    elif any(entity.cast_number and entity.id not in memory.party for entity in together):
        memory.party = []


def _staged(entity: Entity, text: str, reading: Reading, mood: str) -> Staged:
    phrases = [mention.phrase for mention in reading.mentions.values() if entity in mention.entities]
    phrases = [phrase for phrase in phrases if not is_description(phrase)] or phrases
    phrases.sort(key=lambda phrase: phrase.span)
    words = [word_of(token) for phrase in phrases[:1] for token in phrase.token.sent]
    sentence = text[min(word.start for word in words) : max(word.end for word in words)] if words else ""
    return Staged(entity, [phrase.span for phrase in phrases], sentence, mood)
