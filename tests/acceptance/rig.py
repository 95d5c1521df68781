"""A page server, chromedriver, `locum proxy` and a Selenium client, all on loopback."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

DEBUG_BUILD = Path(__file__).resolve().parents[2] / "target/debug/locum"
LOCUM = [os.environ.get("LOCUM_BIN", str(DEBUG_BUILD))]
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,943",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def call(url: str, body: Any = None) -> Any:
    """Send one raw WebDriver command and return its value, or its error object."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.load(reply)["value"]
    except urllib.error.HTTPError as error:
        return json.load(error)["value"]


@contextmanager
def server(command: list[str], port: int, **options: Any) -> Iterator[str]:
    url = f"http://127.0.0.1:{port}"
    quiet = None if os.environ.get("VERBOSE") else subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet, **options)
    try:
        deadline = time.monotonic() + 30
        while True:
            try:
                call(f"{url}/status")
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"did not start: {shlex.join(command)}") from None
                time.sleep(0.05)
        yield url
    finally:
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def chromedriver() -> Iterator[str]:
    port = free_port()
    with server([shutil.which("chromedriver") or "chromedriver", f"--port={port}"], port) as url:
        yield url


def _environment(home: Path, **extra: str) -> dict[str, str]:
    return {**os.environ, "LOCUM_DIR": str(home / ".locum"), **extra}


@contextmanager
def proxy(upstream: str, home: Path, mode: str) -> Iterator[str]:
    """Run `locum proxy` in `home`, where it finds `locum.toml` and keeps `.locum/`."""
    port = free_port()
    command = [*LOCUM, "proxy", "--upstream", upstream, "--listen", f"127.0.0.1:{port}"]
    environment = _environment(home, LOCUM_MODE=mode, LOCUM_RUN=uuid.uuid4().hex)
    with server(command, port, cwd=home, env=environment) as url:
        yield url


def signals(home: Path) -> list[dict[str, Any]]:
    """The open maintenance signals, one for each locator."""
    command = [*LOCUM, "report", "--format", "json"]
    done = subprocess.run(command, cwd=home, env=_environment(home), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"locum report exited {done.returncode}: {done.stderr.strip()}")
    return list(json.loads(done.stdout)["signals"])


@contextmanager
def browser(url: str, scale: float = 1) -> Iterator[WebDriver]:
    options = webdriver.ChromeOptions()
    root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in [*FLAGS, *root, f"--force-device-scale-factor={scale}"]:
        options.add_argument(flag)
    driver = webdriver.Remote(url, options=options)
    try:
        yield driver
    finally:
        driver.quit()


class Site:
    """Serves `pages` by path, and the page at "/" for any other path."""

    def __init__(self) -> None:
        self.pages: Mapping[str, str] = {}
        self.requests: list[str] = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                site.requests.append(f"{self.command} {self.path}")
                page = site.pages.get(self.path.split("?")[0]) or site.pages.get("/", "")
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Content-Security-Policy", POLICY)
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(page.encode())

            def do_POST(self) -> None:
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.do_GET()

            def log_message(self, *_: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}"
