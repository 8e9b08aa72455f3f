"""Survey answers written as words: "Strongly agree", "Not at all likely"."""

_DEGREE = (
    r"strongly|somewhat|slightly|moderately|very|extremely|completely|totally|mostly|fairly|quite"
    r"|almost|not at all|not|neither|nor|or|most|least"
)
_POLE = (
    r"(?:dis)?agree|(?:dis|un)?satisfied|(?:un)?likely|(?:un)?important|neutral|undecided|never"
    r"|rarely|seldom|sometimes|often|always|poor|bad|fair|good|excellent|not at all|much|extremely"
)
ANSWER = rf"(?i:(?:(?:{_DEGREE}) )*(?:{_POLE})(?: n?or (?:{_POLE}))?)"
