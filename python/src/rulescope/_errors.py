"""The command's errors and notes, as exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable
from typing import NamedTuple


class Note(NamedTuple):
    code: str
    message: str


class _CodedException(Exception):  # noqa: N818
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class RulescopeError(_CodedException):
    """An error that the caller can correct. Test its `code`, since `message` may be reworded."""


class UsageError(RulescopeError, ValueError):
    """An option is unknown, malformed or in conflict with another."""


class InputError(RulescopeError, ValueError):
    """The data cannot be read, or is ambiguous."""


class LimitError(RulescopeError):
    """The input or the request exceeds a stated limit."""


class CommandNotFoundError(RulescopeError):
    """The `rulescope` command is not installed."""


class RulescopeWarning(_CodedException, UserWarning):
    """A note on what was chosen, inferred or excluded, with a `code` and a `message`."""


ERROR_CLASSES = {cls.__name__: cls for cls in (RulescopeError, UsageError, InputError, LimitError)}


def warn_notes(notes: Iterable[Note]) -> None:
    """Issues each note as a warning at the nearest caller outside this package."""
    frame, stack_level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, stack_level = frame.f_back, stack_level + 1
    for note in notes:
        warnings.warn(RulescopeWarning(*note), stacklevel=stack_level)
