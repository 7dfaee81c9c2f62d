"""Encodes a one-hot frame as baskets, whose size is that of the items present and not rows times columns."""

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

Indexes = npt.NDArray[np.intp]


def to_flags(values: npt.NDArray[Any]) -> npt.NDArray[np.bool_] | None:
    """Returns `values` as booleans, or None unless they are booleans or the integers 0 and 1."""
    is_binary = values.dtype.kind in "iu" and values.min(initial=0) >= 0 and values.max(initial=0) <= 1
    return values.astype(bool, copy=False) if values.dtype.kind == "b" or is_binary else None


def find_sparse_cells(frame: pd.DataFrame) -> tuple[Indexes, Indexes] | None:
    row_lists = []
    for _, series in frame.items():  # noqa: PERF102
        array: Any = series.array
        flags = to_flags(array.sp_values)
        if flags is None or pd.isna(array.fill_value) or array.fill_value != 0:
            return None
        row_lists.append(array.sp_index.indices[flags])
    return np.concatenate(row_lists), np.repeat(np.arange(len(row_lists)), list(map(len, row_lists)))


def find_present_cells(frame: Any) -> tuple[Indexes, Indexes] | None:
    """Returns the row and column indexes of the true cells, or None unless every cell is a flag."""
    dtypes = set(frame.dtypes)
    if all(isinstance(dtype, pd.SparseDtype) for dtype in dtypes):
        return find_sparse_cells(frame)
    # The first row rules out most tables before they are copied.
    if len(dtypes) > 1 or to_flags(frame.head(1).to_numpy()) is None or (flags := to_flags(frame.to_numpy())) is None:
        return None
    if flags.flags.c_contiguous:
        return np.divmod(np.flatnonzero(flags), flags.shape[1])
    columns, rows = np.divmod(np.flatnonzero(flags.T), flags.shape[0])
    return rows, columns


def convert_one_hot(frame: Any) -> pa.Array | None:
    """Returns the basket of each row of a pandas or Polars `frame`, or None if it is not one-hot."""
    row_count, column_count = frame.shape
    cells = find_present_cells(frame) if row_count > 0 and column_count > 1 else None
    if cells is None:
        return None
    rows, columns = cells
    offsets = np.concatenate([[0], np.bincount(rows, minlength=row_count).cumsum()])
    names = pa.array([str(name) for name in frame.columns])
    item_ids = columns[np.argsort(rows, kind="stable")].astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.DictionaryArray.from_arrays(item_ids, names))
