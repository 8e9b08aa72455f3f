"""The usual answer scales of surveys: each phrase's place on its scale."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

Scale = Mapping[str, float]

NO_ANSWER = (
    *("don't know", "dont know", "do not know", "i don't know", "not applicable", "n/a", "na"),
    *("no answer", "no opinion", "prefer not to say", "prefer not to answer", "refused"),
)
# How far from the middle each word puts an answer.
_DEGREES = {
    0.4: ("slightly", "a little", "a bit"),
    0.5: ("somewhat", "tend to", "partly", "partially", "rather", "fairly"),
    0.6: ("moderately",),
    0.8: ("mostly", "quite"),
    1.0: ("",),
    2.0: ("strongly", "very", "highly", "definitely"),
    3.0: ("extremely", "completely", "totally", "very strongly", "fully", "absolutely"),
}
_POLES = (
    *(("agree", "disagree"), ("satisfied", "dissatisfied|unsatisfied"), ("likely", "unlikely")),
    *(("important", "unimportant"), ("accurate", "inaccurate"), ("true", "untrue|false")),
    *(("easy", "difficult|hard"), ("happy", "unhappy"), ("comfortable", "uncomfortable")),
    *(("useful", "useless"), ("confident", "unconfident"), ("concerned", "unconcerned")),
    *(("familiar", "unfamiliar"), ("interested", "uninterested"), ("helpful", "unhelpful")),
    *(("effective", "ineffective"), ("support", "oppose"), ("like", "dislike")),
)
_MIDDLES = ("neutral", "undecided", "neither", "not sure", "unsure", "uncertain", "neither/nor")
# From lowest to highest; phrases that share a place are joined by a bar.
_LADDERS = (
    "never, almost never|hardly ever|very rarely, rarely|seldom, occasionally, sometimes, "
    "about half the time, fairly often, often|frequently, usually|most of the time, "
    "very often|very frequently, almost always, always|all the time",
    "terrible|very poor|very bad, poor|bad, below average, fair|average|acceptable|neutral|ok, "
    "above average, good, very good, excellent",
    "not at all, very little, a little|a little bit|slightly, somewhat, moderately|a moderate "
    "amount, quite a bit|quite a lot, a lot|much|very, very much, extremely|a great deal",
    "not at all, several days, more than half the days, nearly every day",
    "none of the time, a little of the time, some of the time, most of the time, all of the time",
    "never, less than monthly|less than once a month|yearly, monthly|once a month, "
    "a few times a month|several times a month, weekly|once a week, "
    "a few times a week|several times a week, daily|every day|once a day, several times a day",
    "very low, low, medium|moderate|average, high, very high",
    "none|absent, mild|slight, moderate, severe, very severe|extreme",
    "much worse, worse, somewhat worse|slightly worse, about the same|the same|same|no change, "
    "somewhat better|slightly better, better, much better",
    "definitely not, probably not, might or might not|maybe|not sure, probably yes|probably, "
    "definitely yes|definitely",
    "nie, sehr selten, selten, manchmal|gelegentlich, oft|häufig, sehr oft|sehr häufig, immer",
    "jamais, rarement, parfois|quelquefois, souvent, très souvent, toujours",
    "nunca, casi nunca|quase nunca|raramente|rara vez, a veces|algunas veces|às vezes, "
    "a menudo|frecuentemente|frequentemente, casi siempre|quase sempre, siempre|sempre",
    "从不|从来不, 很少, 偶尔, 有时, 经常, 总是",
    "sehr unzufrieden, unzufrieden, eher unzufrieden, neutral|teils/teils|weder noch, "
    "eher zufrieden, zufrieden, sehr zufrieden",
    "très insatisfait|pas du tout satisfait, insatisfait, peu satisfait|plutôt insatisfait, "
    "neutre, plutôt satisfait|assez satisfait, satisfait, très satisfait",
    "muy insatisfecho|muito insatisfeito, insatisfecho|insatisfeito, neutral|neutro|indiferente, "
    "satisfecho|satisfeito, muy satisfecho|muito satisfeito",
    "discordo totalmente, discordo, discordo parcialmente, neutro|indiferente"
    "|nem concordo nem discordo, concordo parcialmente, concordo, concordo totalmente",
    "per niente d'accordo|fortemente in disaccordo, poco d'accordo|in disaccordo, "
    "neutrale|né d'accordo né in disaccordo, abbastanza d'accordo, d'accordo, "
    "molto d'accordo, completamente d'accordo|fortemente d'accordo",
    "helemaal oneens|helemaal mee oneens|zeer oneens, oneens|mee oneens, neutraal, eens|mee eens, "
    "helemaal eens|helemaal mee eens|zeer eens",
    "sangat tidak setuju, tidak setuju, kurang setuju, netral|ragu-ragu, setuju, sangat setuju",
    "stimme überhaupt nicht zu|stimme gar nicht zu|trifft gar nicht zu|trifft überhaupt nicht zu, "
    "stimme nicht zu|trifft nicht zu, stimme eher nicht zu|trifft eher nicht zu, "
    "teils/teils|teils teils|weder noch|neutral, stimme eher zu|trifft eher zu, "
    "stimme zu|trifft zu, stimme voll zu|stimme voll und ganz zu|trifft voll zu",
    "pas du tout d'accord, pas d'accord, plutôt pas d'accord, neutre|ni d'accord ni pas d'accord, "
    "plutôt d'accord, d'accord, tout à fait d'accord",
    "totalmente en desacuerdo|muy en desacuerdo, en desacuerdo, "
    "ni de acuerdo ni en desacuerdo|neutral, de acuerdo, totalmente de acuerdo|muy de acuerdo",
    "非常不同意|很不同意|非常不满意, 不同意|不满意, 一般|中立, 同意|满意, 非常同意|很同意|非常满意",
)


def phrase_of(answer: str) -> str:
    plain = answer.casefold().replace("’", "'").replace("_", " ").replace(",", " ").strip(" .")
    return " ".join(re.sub(r"^\d\. |\(\d\)$", "", plain).split())


@cache
def scales() -> tuple[Scale, ...]:
    """A scale with two poles has its middle at 0; the places on any other are positive."""
    ladders = (
        {phrase: place for place, step in enumerate(steps, 1) for phrase in step.split("|")}
        for steps in (ladder.split(", ") for ladder in _LADDERS)
    )
    return (
        *(dict(_between(high, low.split("|"))) for high, low in _POLES),
        *(dict(_up_to(high)) for high, _ in _POLES),
        *ladders,
    )


def _graded(word: str) -> Iterator[tuple[str, float]]:
    for strength, degrees in _DEGREES.items():
        for degree in degrees:
            yield f"{degree} {word}".strip(), strength
            yield f"{word} {degree}".strip(), strength


def _between(high: str, lows: list[str]) -> Iterator[tuple[str, float]]:
    yield from _graded(high)
    yield from ((middle, 0) for middle in _MIDDLES)
    for low in lows:
        yield from ((phrase, -strength) for phrase, strength in _graded(low))
        for joint in ("nor", "or"):
            yield f"neither {high} {joint} {low}", 0
            yield f"neither {low} {joint} {high}", 0


def _up_to(high: str) -> Iterator[tuple[str, float]]:
    yield from ((f"not at all {high}", 0.1), (f"not {high} at all", 0.1), (f"not {high}", 0.2))
    yield from ((f"not {degree} {high}", 0.3) for degree in ("very", "so", "too"))
    yield "neutral", 0.45
    yield from _graded(high)
