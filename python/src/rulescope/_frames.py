"""Converts results to frames of the caller's library."""

import json
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

import pandas as pd
import pyarrow as pa

HEADER_KEY = "rulescope"
"""The key of a rule file's header, in the metadata of an Arrow schema and in the `attrs` of a pandas frame."""
DTYPE_KEY = b"rulescope:dtype"
"""The key of a nullable pandas dtype, in the metadata of an Arrow field."""

Library: TypeAlias = Literal["pandas", "polars", "pyarrow"]


class Frame(Protocol):
    """A pandas or Polars frame, or an Arrow table."""

    @property
    def columns(self) -> Any: ...
    @property
    def shape(self) -> tuple[int, int]: ...


FrameT = TypeVar("FrameT", bound=Frame)


@pd.api.extensions.register_extension_dtype
class LabelListParser(pd.api.extensions.ExtensionDtype):
    """Lets `pd.read_parquet` parse the dtype that `to_parquet` records for a side, which pandas itself rejects."""

    @classmethod
    def construct_from_string(cls, string: str) -> Any:
        dtype = pd.ArrowDtype(pa.list_(pa.string()))
        if string not in (dtype.name, dtype.name.replace("item", "element")):
            raise TypeError(f"Cannot construct a list of labels from {string!r}.")
        return dtype


def get_library(*inputs: object, default: Library = "pandas") -> Library:
    """Returns the library of the first of `inputs` that is a frame, or else `default`."""
    libraries: tuple[Library, ...] = ("pandas", "polars", "pyarrow")
    modules = [cls.__module__.partition(".")[0] for data in inputs for cls in type(data).__mro__]
    return next((library for module in modules for library in libraries if module == library), default)


def read_header(table: pa.Table) -> dict[str, Any]:
    """Returns the header of a table that the command wrote, or an empty dictionary if it has none."""
    return dict(json.loads((table.schema.metadata or {}).get(HEADER_KEY.encode(), "{}")))


def needs_header(header: dict[str, Any]) -> bool:
    """Whether rules would be misread without `header`. Rules of plain items are whole with their counts."""
    return header.get("content") == "rules" and (
        header["labels"] != "items" or not header["info"].keys().isdisjoint(["model", "steps", "target"])
    )


def to_frame(table: pa.Table, library: Library) -> Any:
    if library == "pyarrow":
        return table
    if library == "polars":
        import polars

        polars_frame: Any = polars.from_arrow(table, rechunk=False)
        if not needs_header(read_header(table)):
            return polars_frame
        # Polars has no metadata. An enum stores the header once, and every subset of the rows keeps it.
        text = table.schema.metadata[HEADER_KEY.encode()].decode()
        return polars_frame.with_columns(polars.lit(text, polars.Enum([text])).alias(HEADER_KEY))
    # Lists stay in Arrow memory, since a Python object for each would cost more than the mining.
    frame = table.to_pandas(types_mapper=lambda dtype: pd.ArrowDtype(dtype) if pa.types.is_nested(dtype) else None)
    for field in table.schema:
        if dtype_name := (field.metadata or {}).get(DTYPE_KEY):
            dtype: Any = pd.api.types.pandas_dtype(dtype_name.decode())
            frame[field.name] = dtype.__from_arrow__(table[field.name])
    if header := (table.schema.metadata or {}).get(HEADER_KEY.encode()):
        frame.attrs[HEADER_KEY] = header.decode()
    return frame


def format_html_table(table: pa.Table, max_rows: int) -> str:
    """Formats `table` for a notebook, with its labels escaped and each side as text."""
    frame = table.to_pandas()
    for name in ("antecedent", "consequent"):
        frame[name] = frame[name].map(" and ".join)
    with pd.option_context("display.max_colwidth", None):
        # The classes stop MathJax from typesetting the text between two dollar signs.
        classes = ["tex2jax_ignore", "mathjax_ignore"]
        return str(
            frame.to_html(index=False, escape=True, max_rows=max_rows, classes=classes, float_format="{:.4g}".format)
        )
