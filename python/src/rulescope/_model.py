"""Fitted models. A model is its table of rules, in memory."""

import html
from typing import Any, Generic, TypeVar, overload

import pandas as pd
import pyarrow as pa

from ._command import FilePath
from ._errors import InputError
from ._frames import Frame, FrameT, Library, format_html_table, get_library, read_header, to_frame
from ._inputs import Data, convert_input
from ._rules import apply_rules, convert_rules_and_data, fetch_rules, run_and_warn, save_rules

MAX_DISPLAYED_RULES = 120

OtherFrameT = TypeVar("OtherFrameT", bound=Frame)


class Model(Generic[FrameT]):
    """A rule set with weights, from `fit` or `load_model`."""

    def __init__(self, table: pa.Table, library: Library) -> None:
        self._table = table
        self._library = library

    @property
    def rules(self) -> FrameT:
        """The rules, with their counts and weights."""
        rules: FrameT = to_frame(self._table, self._library)
        return rules

    @property
    def target(self) -> str | None:
        """The predicted column, or None for a model of the next item."""
        target: str | None = read_header(self._table)["info"].get("target")
        return target

    @property
    def info(self) -> dict[str, Any]:
        """The kind of model, its classes and intercepts, and under "validation" its figures on held-out rows."""
        return dict(read_header(self._table)["info"]["model"])

    @overload
    def predict(self, data: OtherFrameT, **options: object) -> OtherFrameT: ...
    @overload
    def predict(self, data: Data, **options: object) -> FrameT: ...
    def predict(self, data: object, **options: object) -> Any:
        """Returns a "prediction" for each row, or a row for each "item" suggested for a basket."""
        return apply_rules(self._table, data, options, get_library(data, default=self._library))

    def evaluate(self, data: object, **options: object) -> dict[str, Any]:
        """Returns the figures of the model and of the baseline on `data`."""
        summary = run_and_warn("evaluate", convert_rules_and_data(self._table, data, options), options).summary
        return dict(summary.get("metrics", {}))

    def save(self, path: FilePath, **options: object) -> None:
        """Writes the model to a rule file, which `load_model` and the command read, or as a query to a .sql file."""
        save_rules(self._table, path, **options)

    def __repr__(self) -> str:
        target = "the next item" if self.target is None else repr(self.target)
        return f"Model of {target} with {self.info['ruleCount']:,} rules"

    def _repr_html_(self) -> str:
        names = [
            name
            for name in self._table.column_names
            if name in ("antecedent", "consequent", "na") or name.startswith("weight")
        ]
        return f"<p>{html.escape(repr(self))}</p>{format_html_table(self._table.select(names), MAX_DISPLAYED_RULES)}"


@overload
def fit(data: FrameT, **options: object) -> Model[FrameT]: ...
@overload
def fit(data: Data, **options: object) -> Model[pd.DataFrame]: ...
def fit(data: object, **options: object) -> Model[Any]:
    """Fits a readable model of the column `target`, or without it of the next item of a basket."""
    return Model(fetch_rules("fit", {"data": convert_input(data, options)}, options), get_library(data))


def load_model(path: FilePath) -> Model[pd.DataFrame]:
    """Reads a model that `Model.save` or the command wrote."""
    table = fetch_rules("select", {"rules": convert_input(path, {})}, {})
    if "model" not in read_header(table)["info"]:
        raise InputError("not-a-model", f"{str(path)!r} holds rules but no model. Read it with select().")
    return Model(table, "pandas")
