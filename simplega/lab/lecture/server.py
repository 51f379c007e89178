"""`live`: the lab, served to this computer alone."""

from __future__ import annotations

import os
import queue
import threading
import webbrowser
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from numpy.typing import ArrayLike

from ...core.checks import check_whole
from ...problems.problem import Problem
from ...running.constraints import as_constraints
from ...support.names import name_of
from ..replay.page import page_of
from ..scenery import Draw, Painter
from .plans import Own
from .session import Session

#: The usual port keeps a lecturer's links working from week to week.
LOOPBACK, USUAL_PORT = "127.0.0.1", 8642
#: The runs of this many pages are remembered. No question is longer than this many bytes.
MOST_TABS, LONGEST_QUESTION = 16, 50_000
#: On Windows, Ctrl-C is heard only between waits.
WAIT_SECONDS = 0.2


def live(
    objective: Any = None,
    space: Any = None,
    direction: str | None = None,
    *,
    constraints: Any = (),
    vectorized: bool = False,
    draw: Draw | None = None,
    cities: ArrayLike | None = None,
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Open the live lab in a browser, and serve it until Ctrl-C, or until the notebook is interrupted.

    The problem is given as to `maximize`, with `direction="minimize"` for the least; or as one `Problem`.
    With none, the page has only its menu.
    `draw(x, axes)` adds your own picture of each generation's best solution, and `cities` a map for tours.
    """
    if objective is None and (space is not None or draw or constraints or cities is not None):
        raise TypeError("live needs an objective for this, as in live(objective, space, draw=...).")
    if isinstance(objective, Problem):
        if space is not None or direction or constraints or vectorized:
            raise TypeError("A Problem has its own space, direction, constraints and vectorized. Leave those out.")
    elif objective is not None:
        name, limits = name_of(objective).replace("<lambda>", "your function"), as_constraints(constraints)
        objective = Problem(name, objective, space, direction or "maximize", limits, vectorized=vectorized)
    own = None if objective is None else Own(objective, None if draw is None else Painter(draw), cities)
    serve(own, {}, port, browser)


def serve(own: Own | None, settings: Mapping[str, str], port: int | None, browser: bool) -> None:
    """Threads only carry the questions. The user's functions run in the thread that called, as they always do."""
    Session(own).start({"settings": settings})  # Mistakes show here, with their place in the user's code.
    session_of = lru_cache(MOST_TABS)(lambda tab: Session(own))
    with _listening(port) as server, suppress(KeyboardInterrupt):
        server.page = page_of({"settings": settings}).encode()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            address = f"http://{LOOPBACK}:{server.server_port}/"
            print(f"The live lab is at {address}\nPress Ctrl-C to stop it.", flush=True)
            if browser:  # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            while True:
                with suppress(queue.Empty):
                    tab, question, answer = server.questions.get(timeout=WAIT_SECONDS)
                    answer.set_result(session_of(tab).answer(question))
        finally:
            server.shutdown()


class Server(ThreadingHTTPServer):
    #: On Windows this would let two servers share a port.
    allow_reuse_address = os.name != "nt"
    page: bytes

    def __init__(self, port: int) -> None:
        super().__init__((LOOPBACK, port), Handler)
        self.questions: queue.SimpleQueue[tuple[str, str, Future[str]]] = queue.SimpleQueue()


def _listening(port: int | None) -> Server:
    check_whole("port", port or 0, 0, 65535)
    try:
        return Server(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise ValueError(
                f"Port {port} cannot be used ({error.strerror}). Leave it out, to get a free one."
            ) from None
        return Server(0)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self._is_allowed(self.path.partition("?")[0] == "/"):
            self._send(self.server.page, "text/html; charset=utf-8")

    def do_POST(self) -> None:
        size = self.headers.get("Content-Length", "")
        is_question = self.headers.get_content_type() == "application/json" and self.path.startswith("/ask/")
        if self._is_allowed(is_question and size.isdecimal() and int(size) <= LONGEST_QUESTION):
            answer: Future[str] = Future()
            self.server.questions.put((self.path, self.rfile.read(int(size)).decode(errors="replace"), answer))
            self._send(answer.result().encode(), "application/json")

    def _is_allowed(self, is_known: bool) -> bool:
        """Another site can have a browser call this address, or point its own name at it. The headers tell."""
        host = self.headers.get("Host", "")
        is_own = (
            host.partition(":")[0] in (LOOPBACK, "localhost")
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )
        if not is_own:
            self.send_error(
                HTTPStatus.FORBIDDEN, explain="The lab answers no other site. Paste its address into the address bar"
            )
        elif not is_known:
            self.send_error(HTTPStatus.NOT_FOUND)
        return is_own and is_known

    def _send(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": len(body),
            "Cache-Control": "no-store",
            "X-Frame-Options": "DENY",
        }.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # The page was closed meanwhile.
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """A line for each generation would bury the address."""
