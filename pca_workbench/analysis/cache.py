"""Compute when asked, once."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

KEPT_ANSWERS = 4


def once(
    compute: Callable[Concatenate[Owner, Arguments], Value],
) -> Callable[Concatenate[Owner, Arguments], Value]:
    """Keep a function's latest answers on its first argument, such as a table or a fit.

    They are freed with that object and cannot reach another user's. The other arguments must
    be hashable, and an answer should not refer to its owner, or freeing waits for the collector.
    """
    slot = f"_answers:{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def remembered(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        answers = vars(owner).setdefault(slot, {})
        key = (args, tuple(kwargs.items()))
        answer = answers.pop(key) if key in answers else compute(owner, *args, **kwargs)
        answers[key] = answer
        for stale in list(answers)[:-KEPT_ANSWERS]:
            answers.pop(stale, None)
        return answer

    return remembered
