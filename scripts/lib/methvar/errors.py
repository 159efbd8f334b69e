"""The error that users see, and the phrases its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(Exception):
    """A mistake in a user's file or settings. The message names the place and the remedy."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class Problems:
    """Collects independent mistakes, so that one message reports them all."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.messages += [f"{place}: {message}" for message in error.args]

    def raise_any(self) -> None:
        if self.messages:
            raise InputError(*dict.fromkeys(self.messages))


def explain(error: InputError) -> str:
    if len(error.args) == 1:
        return f"methvar: {error.args[0]}"
    return f"methvar: {len(error.args)} things to fix:" + "".join(f"\n- {m}" for m in error.args)


def listing(items: Iterable[object], most: int = 8) -> str:
    quoted = [f"'{str(item)[:60]}'" for item in items]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest if quoted else "none"


def choices(given: object, valid: Iterable[str]) -> str:
    """The nearest valid name, if one is near, and the list of them."""
    names = list(valid)
    by_lower = {name.lower(): name for name in names}
    nearest = get_close_matches(str(given).lower(), by_lower, n=1)
    hint = f"Did you mean '{by_lower[nearest[0]]}'? " if nearest else ""
    return f"{hint}The choices are: {listing(names, most=30)}."


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Puts the config key before the message of a mistake."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{place}: {message}" for message in error.args)) from None
