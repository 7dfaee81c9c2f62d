import json
import os
import pickle
import signal
import stat
import sys
import threading
import time
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rulescope

ROOT = Path(__file__).parents[2]


def test_the_version_is_that_of_the_command():
    project = tomllib.loads((ROOT / "python/pyproject.toml").read_text())["project"]
    assert project["version"] == json.loads((ROOT / "package.json").read_text())["version"]


@pytest.mark.parametrize(
    ("options", "code", "pattern"),
    [
        ({"min_support": np.float32(1.1)}, "invalid-option", r'^min_support must be a fraction .*; got "1\.1"\.$'),
        ({"min_suport": 0.1}, "unknown-option", r'^Unknown option "min_suport"\..* min_support,'),
        ({"top": object()}, "invalid-option", "^top must be .*; got object"),
        ({"format": "csv"}, "inapplicable-option", "^format does not apply"),
    ],
)
def test_usage_errors_name_options_as_python_does(baskets, options, code, pattern):
    with pytest.raises(rulescope.UsageError, match=pattern) as caught:
        rulescope.mine(baskets, **options)
    assert pickle.loads(pickle.dumps(caught.value)).code == code


@pytest.mark.parametrize(
    ("data", "pattern"),
    [
        ([], "^data: There are no rows"),
        (7, "data must be a frame"),
        (["oat", "rye"], "Each basket must be a collection of items; got 'rye'"),
        (pd.DataFrame({"size": [1, "large"]}), "Column 'size' cannot be converted"),
        ("-missing.csv", "-missing.csv"),
    ],
)
def test_bad_data_is_an_error_that_names_the_cause(data, pattern):
    with pytest.raises(rulescope.RulescopeError, match=pattern):
        rulescope.mine(data)


def test_notes_are_coded_warnings_at_the_caller():
    with pytest.warns(rulescope.RulescopeWarning) as caught:
        rulescope.mine([["oat", "rye", "fig"], ["oat", "rye"]], ignore_items="fig")
    assert [warning.message.code for warning in caught] == ["items-ignored", "auto-min-count"]
    assert {warning.filename for warning in caught} == {__file__}
    assert not any("--" in str(warning.message) for warning in caught)


def test_a_partial_result_says_so():
    with pytest.warns(rulescope.RulescopeWarning) as caught:
        rulescope.intervals(ROOT / "examples/wine.csv", target="class", min_count=1, max_fp_rate=1, time_limit=0.001)
    assert "partial-result" in [warning.message.code for warning in caught]


def test_a_missing_command_says_how_to_install_it(baskets, monkeypatch, tmp_path):
    monkeypatch.delenv("RULESCOPE_COMMAND")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(rulescope.CommandNotFoundError, match="npm install --global"):
        rulescope.mine(baskets)


def test_a_crash_shows_the_standard_error(baskets):
    rulescope.set_command(sys.executable, "-c", "raise SystemExit('out of memory')")
    with pytest.raises(rulescope.RulescopeError, match=r"(?s)status 1.*out of memory"):
        rulescope.mine(baskets)


@pytest.mark.parametrize("handler", ["SIG_DFL", "SIG_IGN"])
def test_ctrl_c_stops_the_child_and_removes_the_private_directory(baskets, handler, tmp_path, temporary_root):
    pid_path = tmp_path / "pid"
    script = f"""
import os, signal, sys
signal.signal(signal.SIGTERM, signal.{handler})
sys.stdin.read()
os.symlink(str(os.getpid()), sys.argv[1])
signal.pause()
"""
    rulescope.set_command(sys.executable, "-c", script, pid_path)
    modes = []

    def interrupt_when_started():
        while not pid_path.is_symlink():
            time.sleep(0.01)
        modes.extend(stat.S_IMODE(path.stat().st_mode) for path in temporary_root.iterdir())
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    # A shell ignores SIGINT in the jobs that it starts in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_when_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        rulescope.mine(baskets)
    assert modes == [0o700]
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid_path.readlink().name), 0)
