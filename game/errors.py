"""The error for a user's mistake, and the reading of names that users type."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class QscopeError(ValueError):
    """A mistake that the user can mend. The message is one line naming the cause and the cure."""


@contextmanager
def explained(action: str, path: object) -> Iterator[None]:
    """Turn the system's refusal into a one-line error."""
    try:
        yield
    except OSError as error:
        raise QscopeError(f"Cannot {action} {path}: {error.strerror or error}.") from None


def clean(name: str) -> str:
    """A name as it is compared: letter case and surrounding spaces don't count."""
    return name.strip().lower()


def quoted(value: object) -> str:
    """A user's value, fit for a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}…"


def unknown(kind: str, name: str, known: Iterable[str]) -> QscopeError:
    """The error for a name that is not among `known`, with the nearest one or the whole list."""
    choices = list(known)
    near = get_close_matches(clean(name)[:100], choices, n=1)
    cure = f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(choices)}."
    return QscopeError(f"Unknown {kind} {quoted(name.strip())}. {cure}")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value`, a number or its text, as an int from `low` to `high`."""
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 30 and low <= int(text) <= high):
        raise QscopeError(
            f"{what} must be a whole number from {low:,} to {high:,}, not {quoted(value)}."
        )
    return int(text)
