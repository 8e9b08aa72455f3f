"""One sentence about a result, and where to see it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    text: str  # plain, never Markdown or HTML
    page: str  # the address of the page that shows it
    component: int | None = None  # the one that it describes
    column: str | None = None  # the one that it names
    on_method: bool = False  # how far to trust the others, and not what the table holds

    def __str__(self) -> str:
        return self.text


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 or 0.99 <= share < 1 - 1e-9 else f"{share:.0%}"
