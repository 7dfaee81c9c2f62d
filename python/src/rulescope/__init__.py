"""A client of the `rulescope` command, which does all the analysis.

Data is a pandas or Polars frame, an Arrow table, a list of baskets or a path. Results are frames of the same library,
and otherwise of pandas. Options are those of `rulescope COMMAND --help`, in snake_case.
"""

from ._command import set_command
from ._errors import CommandNotFoundError, InputError, LimitError, RulescopeError, RulescopeWarning, UsageError
from ._model import Model, fit, load_model
from ._rules import contrast, evaluate, intervals, mine, predict, save_rules, select
from ._study import Study, analyze

__all__ = [
    "CommandNotFoundError",
    "InputError",
    "LimitError",
    "Model",
    "RulescopeError",
    "RulescopeWarning",
    "Study",
    "UsageError",
    "analyze",
    "contrast",
    "evaluate",
    "fit",
    "intervals",
    "load_model",
    "mine",
    "predict",
    "save_rules",
    "select",
    "set_command",
]
