"""The functions that return frames."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, overload

import numpy as np
import pandas as pd
import pyarrow as pa

from ._command import FilePath, Inputs, Options, Result, run_command
from ._errors import warn_notes
from ._frames import (
    Frame,
    FrameT,
    Library,
    get_library,
    read_header,
    to_frame,
)
from ._inputs import Data, convert_input
from ._labels import store_target_template
from ._predictions import create_prediction_frame, list_kept_columns

ROW_COLUMN = "rulescope_row"


def run_and_warn(command: str, inputs: Inputs, options: Options, output_format: str | None = None) -> Result:
    result = run_command(command, inputs, options, output_format)
    warn_notes(result.notes)
    return result


def decode_type(dtype: pa.DataType) -> pa.DataType:
    if pa.types.is_list(dtype):
        return pa.list_(decode_type(dtype.value_type))
    return dtype.value_type if pa.types.is_dictionary(dtype) else dtype


def fetch_table(command: str, inputs: Inputs, options: Options) -> pa.Table:
    """Returns the table that `command` writes, with its dictionaries of labels decoded."""
    table = pa.ipc.open_file(run_and_warn(command, inputs, options, "arrow").output).read_all()
    schema = pa.schema([field.with_type(decode_type(field.type)) for field in table.schema], table.schema.metadata)
    with ThreadPoolExecutor(pa.cpu_count()) as executor:
        return pa.Table.from_batches(executor.map(lambda batch: batch.cast(schema), table.to_batches()), schema)


def fetch_rules(command: str, inputs: Inputs, options: Options) -> pa.Table:
    """Runs a command that writes rules. The data among `inputs` gives the type of their target."""
    return store_target_template(fetch_table(command, inputs, options), inputs.get("data"))


def convert_rules_and_data(rules: object, data: object, options: Options) -> Inputs:
    rule_source = convert_input(rules, {})
    tests_items = isinstance(rule_source, pa.Table) and read_header(rule_source).get("labels") == "items"
    return {"rules": rule_source, "data": convert_input(data, options, allows_baskets=tests_items)}


def apply_rules(rules: object, data: object, options: Options, library: Library) -> Any:
    inputs = convert_rules_and_data(rules, data, options)
    predictions, source = fetch_table("predict", inputs, options), inputs["data"]
    if isinstance(source, pa.Table) and read_header(predictions).get("target") and len(predictions) < len(source):
        # The command numbers only the rows that it uses. If it excluded any, as `filter` does, a column numbers all.
        numbered = source.append_column(ROW_COLUMN, pa.array(np.arange(1, len(source) + 1)))
        keep = [*list_kept_columns(predictions), ROW_COLUMN]
        table = fetch_table("predict", {**inputs, "data": numbered}, {**options, "keep": keep, "output": None})
        predictions = table.set_column(0, "row", table[ROW_COLUMN].cast(pa.int64())).drop_columns(ROW_COLUMN)
    return create_prediction_frame(predictions, inputs["rules"], source, data, library)


@overload
def mine(data: FrameT, **options: object) -> FrameT: ...
@overload
def mine(data: Data, **options: object) -> pd.DataFrame: ...
def mine(data: object, **options: object) -> Any:
    """Finds association rules, or with `itemsets` itemsets. Each row has the sides, the counts and the measures."""
    return to_frame(fetch_rules("mine", {"data": convert_input(data, options)}, options), get_library(data))


@overload
def intervals(data: FrameT, **options: object) -> FrameT: ...
@overload
def intervals(data: Data, **options: object) -> pd.DataFrame: ...
def intervals(data: object, **options: object) -> Any:
    """Finds rules on numeric columns, with no binning, for the column `target`."""
    return to_frame(fetch_rules("intervals", {"data": convert_input(data, options)}, options), get_library(data))


@overload
def select(rules: FrameT, **options: object) -> FrameT: ...
@overload
def select(rules: FilePath, **options: object) -> pd.DataFrame: ...
def select(rules: object, **options: object) -> Any:
    """Filters and prunes `rules`: a frame from Rulescope or mlxtend, or a rule file."""
    return to_frame(fetch_rules("select", {"rules": convert_input(rules, {})}, options), get_library(rules))


@overload
def evaluate(rules: Frame | FilePath, data: FrameT, **options: object) -> FrameT: ...
@overload
def evaluate(rules: FrameT, data: Data, **options: object) -> FrameT: ...
@overload
def evaluate(rules: FilePath, data: Data, **options: object) -> pd.DataFrame: ...
def evaluate(rules: object, data: object, **options: object) -> Any:
    """Returns `rules` with their counts on `data`."""
    table = fetch_rules("evaluate", convert_rules_and_data(rules, data, options), options)
    return to_frame(table, get_library(data, rules))


@overload
def predict(rules: Frame | FilePath, data: FrameT, **options: object) -> FrameT: ...
@overload
def predict(rules: FrameT, data: Data, **options: object) -> FrameT: ...
@overload
def predict(rules: FilePath, data: Data, **options: object) -> pd.DataFrame: ...
def predict(rules: object, data: object, **options: object) -> Any:
    """Applies `rules`. The frame has a "prediction" for each row, or a row for each "item" suggested for a basket."""
    return apply_rules(rules, data, options, get_library(data, rules))


def save_rules(rules: Frame, path: FilePath, **options: object) -> None:
    """Writes `rules` in the format that the extension of `path` names."""
    run_and_warn("select", {"rules": convert_input(rules, {})}, {**options, "output": Path(path)})


@overload
def contrast(data: FrameT, /, *others: object, **options: object) -> FrameT: ...
@overload
def contrast(data: Data, /, *others: object, **options: object) -> pd.DataFrame: ...
def contrast(data: object, /, *others: object, **options: object) -> Any:
    """Finds what differs between the groups of the option `group`, or between several inputs, which `names` names.

    The frame has a row for each difference in each group.
    """
    inputs = [data, *others]
    sources = {f"input {number}": convert_input(entry, options) for number, entry in enumerate(inputs, 1)}
    if others and not all(isinstance(source, Path) for source in sources.values()):
        options = {"names": [f"Set {index + 1}" for index in range(len(inputs))]} | options
    return to_frame(fetch_table("contrast", sources, options), get_library(*inputs))
