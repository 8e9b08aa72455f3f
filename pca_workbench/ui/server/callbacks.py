"""What the controls on a tab's screen do when they are used.

Streamlit keeps every callback that it was ever given, and with it any table that the callback
refers to. So it gets only a name, and the callbacks stay here, where they can be dropped.
"""

from collections.abc import Callable
from typing import Any


class Callbacks:
    def __init__(self) -> None:
        self._known: dict[str, Callable[..., object]] = {}
        self._this_run: dict[str, Callable[..., object]] = {}
        self._waiting: dict[str, tuple[Any, ...]] = {}  # calls that came after a `drop`

    def offer(self, name: str, callback: Callable[..., object]) -> bool:
        """Returns whether a call was waiting for it, and has now been made."""
        self._known[name] = self._this_run[name] = callback
        if (arguments := self._waiting.pop(name, None)) is not None:
            callback(*arguments)
        return arguments is not None

    def call(self, name: str, *arguments: Any) -> None:
        if callback := self._known.get(name):
            callback(*arguments)
        else:
            self._waiting[name] = arguments

    def keep_only_shown(self) -> None:
        """Once a page is drawn in full. Until then, the last one's controls can still be used."""
        self._known, self._this_run, self._waiting = self._this_run, {}, {}

    def drop(self) -> None:
        self._known, self._this_run = {}, {}
