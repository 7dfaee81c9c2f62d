"""Studies: which few rules to read, and by which measure."""

import html
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, overload

import pandas as pd
import pyarrow as pa

from ._command import FilePath, Result, run_command
from ._errors import Note, UsageError, warn_notes
from ._frames import FrameT, Library, format_html_table, get_library, to_frame
from ._inputs import Data, convert_input

LABELS = pa.list_(pa.string())
SIDE_TYPES = {"antecedent": LABELS, "consequent": LABELS}
COUNT_TYPES = dict.fromkeys(["n", "na", "nb", "nab"], pa.int64())
INTERVAL_COLUMNS = {"confidenceInterval": ("confidenceLow", "confidenceHigh"), "meanInterval": ("meanLow", "meanHigh")}


def tabulate_records(records: Iterable[Mapping[str, Any]], types: Mapping[str, pa.DataType]) -> pa.Table:
    """Returns the keys `types` of JSON `records` as columns. JSON holds a non-finite number as a string."""
    rows = list(records)

    def create_column(name: str, dtype: pa.DataType) -> pa.Array:
        values = [row.get(name) for row in rows]
        if dtype == pa.float64():
            values = [None if value is None else float(value) for value in values]
        return pa.array(values, dtype)

    return pa.table({name: create_column(name, dtype) for name, dtype in types.items()})


def flatten_summary_rule(rule: dict[str, Any]) -> dict[str, Any]:
    """Returns the estimates of a summary rule under the column names of rule files."""
    flat: dict[str, Any] = {}
    for key, value in rule.items():
        if key in INTERVAL_COLUMNS:
            flat |= zip(INTERVAL_COLUMNS[key], value, strict=True)
        elif key == "heldOut":
            flat |= {"holdoutNa": value["na"], "holdoutNab": value["nab"]}
        elif key != "text":
            flat[key] = value
    return flat


def tabulate_numbers(records: list[dict[str, Any]], leading_types: dict[str, pa.DataType]) -> pa.Table:
    """Like `tabulate_records`, with a column for each further key that holds a number."""
    names = [name for record in records for name, value in record.items() if isinstance(value, int | float)]
    return tabulate_records(
        records, leading_types | {name: pa.float64() for name in names if name not in leading_types}
    )


class Study(Generic[FrameT]):
    """The result of `analyze`. It holds the report in memory, but not the data."""

    def __init__(self, result: Result, report_notes: list[Note], library: Library) -> None:
        self.details: dict[str, Any] = result.summary
        """All that `rulescope analyze --json` prints."""
        self._report: bytes = result.output.to_pybytes()
        self._report_notes = report_notes
        self._library = library

    def _to_frame(self, table: pa.Table) -> FrameT:
        frame: FrameT = to_frame(table, self._library)
        return frame

    def _tabulate_summary(self) -> pa.Table:
        return tabulate_numbers(list(map(flatten_summary_rule, self.details["summary"])), SIDE_TYPES | COUNT_TYPES)

    @property
    def summary(self) -> FrameT:
        """The rules to read first, with what to expect of each on new rows."""
        return self._to_frame(self._tabulate_summary())

    @property
    def validation(self) -> FrameT:
        """The training and held-out figures of each shortlisted measure's best rules."""
        return self._to_frame(tabulate_numbers(self.details["validation"], {"measure": pa.string()}))

    @property
    def shortlist(self) -> FrameT:
        """One measure for each group of measures that rank the rules alike."""
        return self._to_frame(tabulate_records(self.details["shortlist"], {"measure": pa.string(), "members": LABELS}))

    @property
    def correlation(self) -> FrameT:
        """The correlation matrix of the measures, after a column "measure"."""
        measures, matrix = self.details["correlation"]["measures"], self.details["correlation"]["matrix"]
        records = [
            dict(zip(["measure", *measures], [name, *row], strict=True))
            for name, row in zip(measures, matrix, strict=True)
        ]
        return self._to_frame(
            tabulate_records(records, {"measure": pa.string()} | dict.fromkeys(measures, pa.float64()))
        )

    @property
    def recommended_measure(self) -> str | None:
        """The measure whose best rules hold up on held-out rows, or None if none was validated or beats chance."""
        measure: str | None = self.details["recommendedMeasure"]
        return measure

    def save(self, path: FilePath) -> None:
        """Writes the report, which is one HTML file."""
        report_path = Path(path).expanduser()
        if report_path.suffix.lower() not in (".html", ".htm"):
            message = f"path must end in .html; got {str(path)!r}. For a workbook or rules, pass output to analyze."
            raise UsageError("unsupported-extension", message)
        report_path.write_bytes(self._report)
        warn_notes(self._report_notes)

    def _describe(self) -> str:
        sentences = [f"A study of {self.details['rules']:,} rules on {self.details['transactions']:,} transactions."]
        if not self.details["complete"]:
            sentences.append("A limit stopped the search, so rules are missing.")
        if self.recommended_measure:
            sentences.append(f"Rank them by {self.recommended_measure}.")
        return " ".join(sentences)

    def __repr__(self) -> str:
        return "\n".join([self._describe(), *(f"  {rule['text']}" for rule in self.details["summary"])])

    def _repr_html_(self) -> str:
        summary = self._tabulate_summary()
        table = f"<h4>Rules to read first</h4>{format_html_table(summary, len(summary))}" if len(summary) else ""
        notes = "".join(f"<li>{html.escape(note['message'])}</li>" for note in self.details["notes"])
        return f"<p>{html.escape(self._describe())}</p>{table}<ul>{notes}</ul>"


@overload
def analyze(data: FrameT, **options: object) -> Study[FrameT]: ...
@overload
def analyze(data: Data, **options: object) -> Study[pd.DataFrame]: ...
def analyze(data: object, **options: object) -> Study[Any]:
    """Studies data, or a frame of rules from Rulescope or mlxtend."""
    result = run_command("analyze", {"data": convert_input(data, options)}, options, "html")
    # The notes that the summary lacks are about the report, so they are issued when it is saved.
    entries = result.summary["notes"] + result.summary.get("load", {}).get("notes", [])
    codes = {"partial-result", *(entry["code"] for entry in entries)}
    warn_notes(note for note in result.notes if note.code in codes)
    return Study(result, [note for note in result.notes if note.code not in codes], get_library(data))
