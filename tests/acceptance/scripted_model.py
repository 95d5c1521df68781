"""An OpenAI-compatible server that answers as a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class ScriptedModel:
    """Gives its answers in turn, and then the last again.

    An answer is a part of a choice, an HTTP status, a raw body, a status with a body, or seconds to stall.
    """

    def __init__(self, *answers: str | int | bytes | tuple[int, bytes] | float):
        self.requests: list[Any] = []
        self.keys: list[str] = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                model.requests.append(request)
                model.keys.append(self.headers["Authorization"])
                answer = answers[min(len(model.requests), len(answers)) - 1]
                if isinstance(answer, float):
                    return time.sleep(answer)
                status, answer = answer if isinstance(answer, tuple) else (200, answer)
                self.send_response(answer if isinstance(answer, int) else status)
                self.send_header("Retry-After", "0")
                self.end_headers()
                if isinstance(answer, str):
                    choice = next((line.partition(":")[0] for line in model.choices() if answer in line), answer)
                    message = {"content": json.dumps({"choice": choice})}
                    usage = {"prompt_tokens": 90, "completion_tokens": 10, "cost": 0.01}
                    answer = json.dumps(
                        {"model": "small-0.3", "choices": [{"message": message}], "usage": usage}
                    ).encode()
                self.wfile.write(answer if isinstance(answer, bytes) else b"{}")

            def log_message(self, *_: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.settings = f'[model]\nurl = "http://127.0.0.1:{server.server_port}/v1"\nname = "small"\n'

    def choices(self) -> list[str]:
        """Those of the latest request, each after its id."""
        return list(self.requests[-1]["messages"][-1]["content"].partition("Choices:\n")[2].splitlines())
