"""Runs `rulescope --request`, and exchanges files with it in a private temporary directory."""

import datetime
import json
import math
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ._errors import ERROR_CLASSES, CommandNotFoundError, Note, RulescopeError, UsageError

FilePath: TypeAlias = str | os.PathLike[str]
Options: TypeAlias = Mapping[str, object]
Inputs: TypeAlias = Mapping[str, "Path | pa.Table"]
"""The arguments of a command in order, by the name that a message gives to a table."""

PARTIAL_EXIT_CODE = 3
STOP_TIMEOUT_SECONDS = 1
INSTALL_ADVICE = (
    "Install Node.js 26, then run `npm pack && npm install --global ./rulescope-*.tgz` in a clone of Rulescope. "
    "If it is installed outside PATH, give its path in RULESCOPE_COMMAND or to rulescope.set_command()."
)

_command: list[str] = []


class Result(NamedTuple):
    summary: dict[str, Any]
    """What `--json` prints."""
    output: pa.Buffer
    """The content of the output file."""
    notes: list[Note]


def set_command(*arguments: FilePath) -> None:
    """Sets the program to run and its leading arguments, such as `"node", "dist/cli.cjs"`.

    With no arguments, restores the default: RULESCOPE_COMMAND, or else `rulescope` on PATH.
    """
    _command[:] = [os.fspath(argument) for argument in arguments]


def find_command() -> list[str]:
    program, *arguments = _command or [os.environ.get("RULESCOPE_COMMAND") or "rulescope"]
    path = shutil.which(program)
    if path is None:
        raise CommandNotFoundError("command-not-found", f"The command {program!r} was not found. {INSTALL_ADVICE}")
    return [path, *arguments]


def encode_option(name: str, value: object) -> object:
    """Converts `value` to JSON types. The command validates it."""
    if isinstance(value, np.generic):
        # The text of a 32-bit float is its shortest decimal, which item() would lengthen.
        value = str(value) if isinstance(value, np.datetime64 | np.float32) else value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return str(Path(value).expanduser())
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "columns"):
        return encode_option(name, np.asarray(value))
    if isinstance(value, Mapping):
        return {str(key): encode_option(name, entry) for key, entry in value.items()}
    if isinstance(value, Iterable):
        return [encode_option(name, entry) for entry in value]
    message = f"{name} must be a string, a number, a boolean, a date or a collection; got {type(value).__name__}."
    raise UsageError("invalid-option", message)


def send_request(request: Options) -> tuple[int, bytes, bytes]:
    """Returns the exit code, standard output and standard error. On any exception, stops the child first."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*find_command(), "--request"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            stdout, stderr = process.communicate(json.dumps(request).encode())
        except BaseException:
            try:
                process.terminate()
                process.wait(STOP_TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                pass
            finally:
                process.kill()
                process.wait()
            raise
    return process.returncode, stdout, stderr


def parse_response(exit_code: int, stdout: bytes, stderr: bytes) -> tuple[dict[str, Any], list[Note]]:
    """Returns the summary and the distinct notes, or raises the command's error."""
    events = [json.loads(line) for line in stderr.splitlines() if line.startswith(b'{"type":')]
    for event in events:
        if event["type"] != "note":
            raise ERROR_CLASSES.get(event["type"], RulescopeError)(event["code"], event["message"])
    if exit_code not in (0, PARTIAL_EXIT_CODE):
        message = f"The command exited with status {exit_code}. It must be as new as this package, on Node.js 26."
        raise RulescopeError("command-failed", f"{message}\n{stderr.decode(errors='replace')}".strip())
    summary = json.loads(stdout)
    notes = [Note(entry["code"], entry["message"]) for entry in events + summary.get("notes", [])]
    if exit_code == PARTIAL_EXIT_CODE:
        notes.append(Note("partial-result", "A limit stopped the search, so the result is partial."))
    return summary, [note for note in dict.fromkeys(notes) if note.code != "stored-note"]


def write_input(source: Path | pa.Table, path: Path) -> Path:
    if isinstance(source, Path):
        return source
    # The file format allows one dictionary for a column.
    with pa.OSFile(str(path), "wb") as sink, pa.ipc.new_file(sink, source.schema) as writer:
        writer.write_table(source.unify_dictionaries())
    return path


def run_command(command: str, inputs: Inputs, options: Options, output_format: str | None = None) -> Result:
    """Runs `command` on `inputs`. With `output_format`, the result holds the file that `-o` writes in that format.

    The command has one output, so the option `output` then takes a run of its own.
    """
    for name in ("json", "format", "show"):
        if options.get(name) is not None:
            raise UsageError("inapplicable-option", f"{name} does not apply, since the result is returned. Remove it.")
    encoded = {name: encode_option(name, value) for name, value in options.items()} | {"json": True}
    with tempfile.TemporaryDirectory(prefix="rulescope-") as directory:
        paths = [str(write_input(source, Path(directory, name))) for name, source in inputs.items()]

        def run_with_output(output: object) -> tuple[dict[str, Any], list[Note]]:
            request = {"command": command, "arguments": paths, "options": encoded | {"output": output}}
            exit_code, stdout, stderr = send_request(request)
            # A message then names an input as the caller knows it, without the directory.
            prefix = json.dumps(directory + os.sep, ensure_ascii=False)[1:-1].encode()
            return parse_response(exit_code, stdout, stderr.replace(prefix, b""))

        if output_format is None:
            summary, notes = run_with_output(encoded.get("output"))
            return Result(summary, pa.py_buffer(b""), notes)
        output_notes = [] if encoded.get("output") is None else run_with_output(encoded["output"])[1]
        output_path = str(Path(directory, f"output.{output_format}"))
        summary, notes = run_with_output(output_path)
        with pa.OSFile(output_path) as file:
            return Result(summary, file.read_buffer(), list(dict.fromkeys(notes + output_notes)))
