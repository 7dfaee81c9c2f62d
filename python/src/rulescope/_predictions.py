"""Aligns the table of `rulescope predict` with its input, and restores the types of its classes and ids."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ._frames import Library, read_header, to_frame
from ._labels import create_template, load_target_template, restore_type


def list_kept_columns(predictions: pa.Table) -> list[str]:
    """Returns the names of the columns that the command copied from the data."""
    names: list[str] = predictions.column_names
    return names[1 : names.index("prediction" if read_header(predictions).get("target") else "basket")]


def create_prediction_frame(
    predictions: pa.Table, rules: Path | pa.Table, source: Path | pa.Table, data: object, library: Library
) -> Any:
    """`source` is the converted `data`. The column "row" is dropped if each row of `data` has one prediction."""
    header = read_header(predictions)
    target = header.get("target")
    row_indexes = predictions["row"].to_numpy() - 1
    # In long form, "row" numbers the baskets, which are fewer than the rows.
    aligned = source if isinstance(source, pa.Table) and (target or header["size"] == source.num_rows) else None
    target_template = load_target_template(rules, target)
    if target_template is None:
        target_template = create_template(source, target)
    names = predictions.column_names
    kept_names = list_kept_columns(predictions)

    def convert_column(name: str) -> tuple[pa.Field, pa.Array | pa.ChunkedArray]:
        if name in kept_names and aligned is not None and aligned.column_names.count(name) == 1:
            return aligned.field(name), aligned[name].take(row_indexes)
        if name in kept_names:
            return restore_type(name, predictions[name], create_template(source, name))
        if name in ("prediction", "actual") and not pa.types.is_floating(predictions[name].type):
            return restore_type(name, predictions[name], target_template)
        return predictions.field(name), predictions[name]

    is_one_to_one = aligned is not None and np.array_equal(row_indexes, np.arange(aligned.num_rows))
    fields, arrays = zip(*map(convert_column, names[1:] if is_one_to_one else names), strict=True)
    frame = to_frame(pa.Table.from_arrays(arrays, schema=pa.schema(fields)), library)
    if aligned is not None and isinstance(data, pd.DataFrame | pd.Series):
        frame.index = data.index if is_one_to_one else data.index[row_indexes]
    return frame
