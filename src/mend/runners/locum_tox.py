"""The plugin that `locum run` and `locum repair` hand to tox, which would keep locum's variables from the tests."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import pluggy

hook = pluggy.HookimplMarker("tox")


@hook(optionalhook=True, trylast=True)
def tox_before_run_commands(tox_env: Any) -> None:
    given = tox_env.environment_variables
    for name, value in os.environ.items():
        if name.startswith("LOCUM_") or name == "SE_MANAGER_PATH":
            given.setdefault(name, value)
    # Python finds the other hooks beside this one.
    given["PYTHONPATH"] = os.pathsep.join(filter(None, [given.get("PYTHONPATH"), str(Path(__file__).parent)]))
