"""Restores the type of a column from its labels, since the command returns every class and id as a string."""

import base64
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ._frames import HEADER_KEY, read_header

TEMPLATE_KEY = "targetTemplate"
"""In the `info` of a header: the target column without its rows, as an Arrow stream in base64."""


def create_template(source: Path | pa.Table | None, name: str | None) -> pa.RecordBatch | None:
    """Returns the column `name` without its rows, which keeps its type and its categories."""
    if not isinstance(source, pa.Table) or source.column_names.count(name) != 1:
        return None
    return pa.record_batch([source[name].combine_chunks()[:0]], schema=pa.schema([source.field(name)]))


def store_target_template(rules: pa.Table, source: Path | pa.Table | None) -> pa.Table:
    """Adds the template of the target to the header of `rules`, so that it is saved with them."""
    header = read_header(rules)
    template = create_template(source, header["info"].get("target"))
    if template is None or TEMPLATE_KEY in header["info"]:
        return rules
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, template.schema) as writer:
        writer.write_batch(template)
    header["info"][TEMPLATE_KEY] = base64.b64encode(sink.getvalue()).decode()
    return rules.replace_schema_metadata({HEADER_KEY: json.dumps(header)})


def load_target_template(rules: Path | pa.Table, target: str | None) -> pa.RecordBatch | None:
    info = {} if isinstance(rules, Path) else read_header(rules).get("info", {})
    if TEMPLATE_KEY not in info or info["target"] != target:
        return None
    return pa.ipc.open_stream(base64.b64decode(info[TEMPLATE_KEY])).read_next_batch()


def restore_type(name: str, labels: pa.ChunkedArray, template: pa.RecordBatch | None) -> tuple[pa.Field, pa.Array]:
    """Casts `labels` to the type of `template`. They stay as they are if one has no such value, such as "not 1"."""
    values = labels.combine_chunks()
    if template is None:
        return pa.field(name, values.type), values
    field = template.field(0).with_name(name)
    is_dictionary = pa.types.is_dictionary(field.type)
    try:
        values = values.cast(field.type.value_type if is_dictionary else field.type)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.field(name, values.type), values
    if not is_dictionary:
        return field, values
    categories = template[0].dictionary
    codes = pc.index_in(values, value_set=categories).cast(field.type.index_type)
    if codes.null_count > values.null_count:
        return pa.field(name, values.type), values
    return field, pa.DictionaryArray.from_arrays(codes, categories, ordered=field.type.ordered)
