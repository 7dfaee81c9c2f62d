"""Converts the caller's data to Arrow tables."""

import math
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from ._command import FilePath, Options
from ._errors import InputError
from ._frames import DTYPE_KEY, HEADER_KEY
from ._one_hot import convert_one_hot

Data: TypeAlias = FilePath | Iterable[Any]
"""Data that is no frame: a path, baskets, records, a series or a dictionary of columns."""

ARROW_ERRORS = (pa.ArrowException, OverflowError, TypeError, UnicodeError)


def is_missing(value: object) -> bool:
    return value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value))


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def convert_values(name: str, values: Any) -> pa.Array:
    """Converts a column. Arrow rejects frozensets and items of mixed types, so those become lists of strings."""
    try:
        return pa.array(values, from_pandas=True)
    except ARROW_ERRORS as error:
        if not all(is_collection(value) or is_missing(value) for value in values):
            message = f"Column {name!r} cannot be converted: {error}. Give its values one type, as astype(str) does."
            raise InputError("unsupported-column", message) from error

    def convert_items(items: Any) -> list[str]:
        labels = [str(item) for item in items if not is_missing(item)]
        return sorted(labels) if isinstance(items, set | frozenset) else labels

    return pa.array([None if is_missing(items) else convert_items(items) for items in values], pa.list_(pa.string()))


def convert_series(name: str, series: "pd.Series[Any]") -> tuple[pa.Field, pa.Array]:
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    is_categorical = isinstance(series.dtype, pd.CategoricalDtype)
    # Other programs do not know the extension types of pandas, such as the intervals of pd.cut.
    if isinstance(series.cat.categories.dtype if is_categorical else series.dtype, pd.IntervalDtype | pd.PeriodDtype):
        series = series.astype("category").cat.rename_categories(str)
    array = convert_values(name, series)
    is_nullable = getattr(series.dtype, "na_value", None) is pd.NA and not isinstance(series.dtype, pd.ArrowDtype)
    return pa.field(name, array.type, metadata={DTYPE_KEY: str(series.dtype)} if is_nullable else None), array


def is_any_named(names: Iterable[object], options: Options) -> bool:
    """Whether the value of an option may refer to one of the columns `names`. It errs toward True."""
    texts = [value for value in options.values() if isinstance(value, str)]
    texts += [
        str(entry) for value in options.values() if isinstance(value, list | tuple | set | pd.Index) for entry in value
    ]
    text = "\n".join(texts).casefold()
    labels = (str(name).strip().casefold() for name in names)
    return any(label in text and re.search(rf"(?<![\w.]){re.escape(label)}(?![\w%])", text) for label in labels)


def convert_pandas(frame: pd.DataFrame, options: Options) -> pa.Table:
    """Converts the columns of `frame`, and the levels of its index that an option names."""
    levels = [name for name in frame.index.names if isinstance(name, str) and name not in frame.columns]
    columns = [*frame.items()] + [
        (name, frame.index.get_level_values(name).to_series()) for name in levels if is_any_named([name], options)
    ]
    pairs = [convert_series(str(name), series) for name, series in columns]
    header = frame.attrs.get(HEADER_KEY)
    schema = pa.schema([field for field, _ in pairs], metadata={HEADER_KEY: header} if header else None)
    return pa.Table.from_arrays([array for _, array in pairs], schema=schema)


def convert_polars(frame: Any) -> pa.Table:
    """Moves the header that `to_frame` stored in a column back to the metadata."""
    headers = getattr(frame.schema.get(HEADER_KEY), "categories", None)
    if not isinstance(headers, sys.modules["polars"].Series) or len(headers) != 1:
        return frame.to_arrow()
    return frame.drop(HEADER_KEY).to_arrow().replace_schema_metadata({HEADER_KEY: headers[0]})


def convert_rows(rows: Sequence[Any]) -> pa.Table:
    """Converts baskets, or records whose keys are the column names."""
    if rows and all(isinstance(row, Mapping) for row in rows):
        return convert_pandas(pd.DataFrame(rows), {})
    # A check of each distinct type is much faster than one of each row.
    for row in {type(row): row for row in rows}.values():
        if not is_collection(row):
            raise InputError("invalid-basket", f"Each basket must be a collection of items; got {row!r}.")
    return pa.table({"items": convert_values("items", rows) if rows else pa.array([], pa.list_(pa.string()))})


def convert_input(data: Any, options: Options, *, allows_baskets: bool = True) -> Path | pa.Table:
    """Returns the absolute path or the table of `data`.

    With `allows_baskets`, a one-hot frame becomes a column of baskets, unless an option needs its columns.
    """
    if isinstance(data, str | os.PathLike):
        return Path(data).expanduser().absolute()
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.LazyFrame):
        data = data.collect()
    if isinstance(data, pd.Series) or (polars and isinstance(data, polars.Series)):
        data = data.to_frame(str(data.name or "items"))
    if isinstance(data, Mapping) or (isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf"):
        data = pd.DataFrame(data)
    is_pandas, is_polars = isinstance(data, pd.DataFrame), polars and isinstance(data, polars.DataFrame)
    if (is_pandas or is_polars) and allows_baskets and options.get("target") is None and options.get("shape") is None:
        names = [*data.columns, *(filter(None, data.index.names) if is_pandas else [])]
        if not is_any_named(names, options) and (baskets := convert_one_hot(data)) is not None:
            return pa.table({"items": baskets})
    if is_pandas:
        return convert_pandas(data, options)
    if is_polars:
        return convert_polars(data)
    if isinstance(data, pa.Table):
        return data
    if hasattr(data, "__arrow_c_stream__"):
        return pa.table(data)
    if is_collection(data):
        return convert_rows(data if isinstance(data, list) else list(data))
    message = f"data must be a frame, a list of baskets or a path; got {type(data).__name__}."
    raise InputError("invalid-argument", message)
