"""Where and when a page happens. Each part of the setting lasts until the narration changes it."""

from spacy.tokens import Span, Token

from taletorium.graph import kinds
from taletorium.graph.memory import Entity, Setting
from taletorium.graph.phrases import is_portion
from taletorium.graph.reading import Reading
from taletorium.graph.reality import Reality, happens, is_elsewhere, reality_of
from taletorium.graph.syntax import children, governing_verb, verb_phrase, written
from taletorium.graph.tokens import excerpt_around, word_of
from taletorium.graph.words import GRAMMAR, NOUNS, PLACES, SIDES, SKY_TIMES, TIMES, WEATHERS
from taletorium.shared.colors import COLORS
from taletorium.shared.lexicon import singular

UNDERWATER = "underwater"
_BELOW = ("under", "beneath", "below")
_INSIDE = ("in", "into", "inside", "through")
_NIGHT_SKY = frozenset(("moon", "star"))
_OF_SNOW, _HOT_PLACES = ("snowman", "snowball"), ("beach", "desert", "island", "jungle")
_SKY_WORDS = ("sun", "sky", "star", "dark", "darkness", "light")
_WAYS = frozenset(("down", "up", "back", "off", "over", "out", "way"))  # with any verb: "whizzed down to the village"
_REACH = 75  # characters either side of the word that sets something


def read_setting(sentence: Span, reading: Reading) -> None:
    setting = reading.memory.setting
    told = [token for token in sentence if not word_of(token).speech and _is_so(token)]
    for token in told:
        if time := _time(token, has_time=bool(setting.time)):
            setting.time, setting.time_sentence = time, excerpt_around(token, _REACH)
        if weather := _weather(token):
            setting.weather, setting.weather_sentence = weather, excerpt_around(token, _REACH)
    places = [(strength, token.i, token) for token in told if (strength := _placing(token, bool(setting.place)))]
    if places and not reading.is_part_of_a_goodbye(token := max(places)[2]):
        place, verb = PLACES[singular(written(token))], governing_verb(token)
        if place == "sea" and (
            token.head.lower_ in _BELOW or token.head.head.lower_ == "bottom" or setting.place == UNDERWATER
        ):
            place = UNDERWATER
        is_journey = verb is not None and verb.lemma_ in GRAMMAR["moving"] | GRAMMAR["arriving"]
        if place != setting.place and (setting.place or is_journey):
            reading.has_changed_place = True
        setting.place, setting.place_sentence = place, excerpt_around(token, _REACH)


def darken_for_the_moon(stage: list[Entity], setting: Setting) -> None:
    """Where the text gives no time, a page with the moon or stars and no sun is at night. A gold star is a prize."""
    shown = {entity.kind for entity in stage if entity.group or COLORS.keys().isdisjoint(entity.traits)}
    if not setting.time and "sun" not in shown and (setting.place in ("moon", "space") or shown & _NIGHT_SKY):
        setting.time = "night"


def whiten_for_a_snowman(stage: list[Entity], setting: Setting) -> None:
    """Where the text gives no weather, a snowball or a snowman is in snow. One of the cast may go anywhere."""
    is_wintry = any(entity.kind in _OF_SNOW and not (entity.cast_number or entity.is_drawing) for entity in stage)
    if is_wintry and not setting.weather and setting.place not in _HOT_PLACES:
        setting.weather = "snow"


def is_backdrop(entity: Entity, setting: Setting) -> bool:
    """Nobody on the moon sees it in the sky, and under the sea there is no sea to stand beside."""
    place = {"sea": UNDERWATER, "moon": "moon"}.get(PLACES.get(entity.kind, ""))
    return place == setting.place and not (entity.is_character or entity.is_drawing)


def suits_sky(entity: Entity, setting: Setting) -> bool:
    """The last page's sun does not stay for the night or the rain, nor its moon for the day."""
    if entity.is_character or entity.kind == setting.place:
        return True
    if entity.kind == "sun":
        return setting.time != "night" and setting.weather not in ("rain", "storm")
    return entity.kind not in _NIGHT_SKY or setting.time not in ("morning", "day")


def _is_so(token: Token) -> bool:
    word = singular(written(token))
    is_candidate = any(word in words or token.lemma_ in words for words in (PLACES, TIMES, WEATHERS, _SKY_WORDS))
    if not is_candidate or any(word.lower_ == "whenever" for word in token.head.children):
        return False
    return _opens_the_sentence(token) or (reality_of(token, is_indefinite=True) is Reality.REAL and happens(token))


def _opens_the_sentence(time: Token) -> bool:
    """ "That night she could not sleep" is at night, whatever did not happen. "One day he would fly" is not today."""
    link = time.head if time.dep_ == "pobj" else time
    is_told = link.head.dep_ == "ROOT" and GRAMMAR["modals"].isdisjoint(aux.lower_ for aux in link.head.children)
    return (
        time.lower_ in TIMES and link.dep_ in ("npadvmod", "prep") and link.left_edge.is_sent_start is True and is_told
    )


def _placing(token: Token, has_place: bool) -> int:
    """How firmly it is the place: "in the forest" more than "to the pond", and that more than "by a hill"."""
    noun, verb = singular(written(token)), governing_verb(token)
    if noun not in PLACES or (noun in ("wood", "space") and bool(children(token, "det")) != (noun == "wood")):
        return 0
    if _is_a_verb(token) or is_portion(token) or is_elsewhere(token):
        return 0
    if PLACES[noun] in ("clouds", "room", "snow"):  # these are only a place for someone who is in them
        is_in = token.head.lower_ in ("in", "into", "on", "among", "above") and (
            noun != "snow" and token.dep_ == "pobj"
        )
        is_resident = verb is not None and (
            noun != "cloud" or verb.lemma_ in ("live", "sit", "stand") or token.tag_ == "NNS"
        )
        return 3 * (is_in and is_resident)
    while token.dep_ == "pobj" and is_portion(token.head.head):  # "at the edge of the forest"
        token = token.head.head
    if SIDES.get(token.lemma_, "in") not in ("in", "on", "beside"):  # "in front of the moon"
        return int(not has_place and noun != "moon")
    prep, lemma = token.head.lower_ if token.dep_ == "pobj" else "", verb.lemma_ if verb else "be"
    is_going = lemma in GRAMMAR["moving"] or (prep == "to" and token.doc[token.head.i - 1].lower_ in _WAYS)
    if token.dep_ == "dobj":
        is_arrival = lemma in GRAMMAR["arriving"] or (lemma == "climb" and noun in ("hill", "mountain"))
        return 0 if noun == "moon" else 2 if is_arrival else int(not has_place)
    if lemma in GRAMMAR["perceiving"] | {"look", "point", "stare", "gaze", "throw", "drop"} and has_place:
        return 0
    if prep in _INSIDE or (prep in ("on", "onto") and noun != "castle") or (prep in _BELOW and PLACES[noun] == "sea"):
        return 3
    if prep == "at" and (noun in NOUNS["venues"] or token.head.i == token.sent.start):
        return 2
    if is_going and prep in ("to", "across", "up", "down", "along", "at") and (noun != "moon" or lemma != "jump"):
        return 2
    return int(not has_place and noun != "moon" and prep != "from")


def _is_a_verb(place: Token) -> bool:
    """ "They shop for buns". The tagger takes the one in "nowhere to park" for a noun."""
    before = place.doc[max(place.i - 1, 0)]
    is_bare = before.lower_ == "to" and place.tag_ == "NN" and place.dep_ != "compound"
    return place.pos_ == "VERB" or before.tag_ == "MD" or (is_bare and written(place) not in NOUNS["bare_places"])


def _time(token: Token, has_time: bool) -> str:
    """ "That night"; "the sun rose"; "it grew dark". Not "until morning", nor "every night" once the time is known."""
    if token.dep_ == "nsubj" and (time := SKY_TIMES.get(f"{token.lemma_} {verb_phrase(token.head)}")):
        return time
    if token.doc[max(token.i - 2, 0) : token.i + 1].text.lower() == "at first light":
        return "morning"
    if token.lemma_ == "dark" and token.dep_ == "acomp":
        return "night" * any(subject.lower_ in ("it", "sky") for subject in children(token.head, "nsubj"))
    around = {word.lower_ for word in (token.head, *token.children)}
    is_habit = token.tag_ == "NNS" or not around.isdisjoint(("every", "each", "all"))
    is_general = (is_habit and has_time) or not around.isdisjoint(GRAMMAR["other_times"])
    is_just_a_day = token.lower_ == "day" and around.isdisjoint(
        ("one", "next", "sunny", "fine", "hot", "new", "bright")
    )
    is_a_kind = token.dep_ == "compound" and bool(
        kinds.compound(f"{token.lower_}-{token.head.lower_}")
    )  # "a night light"
    return "" if is_general or is_just_a_day or is_a_kind else TIMES.get(token.lower_, "")


def _weather(token: Token) -> str:
    """ "It began to snow"; "the sun came out"; "the rain stopped"."""
    verb = token.head if token.dep_ in ("nsubj", "xcomp") else None
    if token.lemma_ == "sun":
        return "sun" if verb and verb_phrase(verb) in ("shine", "come out", "beat down", "blaze") else ""
    if token.lemma_ == "sky":
        return "sun" if verb and verb.lemma_ == "clear" else ""
    found = WEATHERS.get(token.lemma_)
    is_modifier = token.tag_ != "JJ" and token.dep_ in ("compound", "amod", "nmod")  # "a wind-up key"
    if not found or is_modifier or (token.lemma_ == "wind" and token.pos_ == "VERB") or word_of(token).name:
        return ""
    return "sun" if verb and _is_an_end(verb) else found


def _is_an_end(verb: Token) -> bool:
    """ "The fog lifted"; "the storm was over". Not "the wind lifted his hat"."""
    if verb.lemma_ == "be":
        return any(word.lower_ in ("over", "gone") and not children(word, "pobj") for word in verb.rights)
    return verb.lemma_ in GRAMMAR["ending"] and not children(verb, "dobj")
