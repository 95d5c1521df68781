"""Tells the tap in Playwright's driver which test, and which lines, made each call.

It runs in the user's Python, so it needs only the standard library, and it never fails a test.
"""

from __future__ import annotations

import itertools
import sys
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from locum_hooks import MOST_FRAMES, own_path, running_suite

# The lines that led to the call that is being sent. The test's own are not on this stack, as it waits in another.
FRAMES: ContextVar[list[dict[str, Any]]] = ContextVar("frames")


def own_class(module: str, name: str) -> Any:
    """Older releases start their private names with an underscore."""
    loaded = sys.modules.get(f"playwright._impl.{module}") or sys.modules[f"playwright._impl._{module}"]
    return getattr(loaded, name)


def own_lines(frames: list[dict[str, Any]]) -> list[str]:
    within = itertools.takewhile(lambda frame: "_pytest" not in Path(frame["file"]).parts, frames)
    return [f"{path}:{frame['line']}" for frame in within if (path := own_path(frame["file"]))][:MOST_FRAMES]


def follow_playwright() -> None:
    suite = running_suite()
    connection, transport = own_class("connection", "Connection"), own_class("transport", "PipeTransport")
    name = next(name for name in ("send_message_to_server", "_send_message_to_server") if hasattr(connection, name))
    call, send = getattr(connection, name), transport.send
    if suite is None or send.__module__ == __name__:
        return

    def call_with_frames(self: Any, *arguments: Any, **options: Any) -> Any:
        zone = self._api_zone.get() if hasattr(self, "_api_zone") else arguments[-1]
        token = FRAMES.set((zone.get("frames") if isinstance(zone, dict) else None) or [])
        try:
            return call(self, *arguments, **options)
        finally:
            FRAMES.reset(token)

    def send_with_sender(self: Any, message: dict[str, Any]) -> Any:
        sender = {"test": suite.test, "stack": own_lines(FRAMES.get([])), "is_teardown": suite.is_tearing_down}
        return send(self, {**message, "locum": sender})

    setattr(connection, name, call_with_frames)
    transport.send = send_with_sender
