"""A `plumb64 serve` as this process's child. Its pipes are read and written by threads, so nothing here blocks."""

import contextlib
import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

PROTOCOL = 1
# In seconds: how long plumb64 gets to take its overlay out of the game and end.
GRACE = 3.0
Document = dict[str, Any]
Listener = Callable[[Document], None]


class Problem(Exception):
    """Something that the user is told in one plain line."""


class MeshWriter:
    """Writing JSON is most of the time that Live takes, so a field that is as it was last time keeps its text."""

    def __init__(self) -> None:
        self.fields: dict[str, tuple[Any, str]] = {}

    def json_of(self, mesh: Document) -> str:
        """The mesh's lists are kept for comparing, and must not be changed afterwards."""
        for name, value in mesh.items():
            if name not in self.fields or self.fields[name][0] != value:
                self.fields[name] = (value, json.dumps(value, separators=(",", ":")))
        return "{" + ",".join(f'"{name}":{self.fields[name][1]}' for name in mesh) + "}"


class Client:
    def __init__(self, command: list[str], folder: str | None, on_event: Listener) -> None:
        """`folder` is the one that it runs in, whose `plumb64.toml` and baseline it goes by."""
        self.folder = folder
        try:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as why:
            raise Problem(f"plumb64 cannot be started from {command[0]}: {why.strerror}") from why
        self.on_event = on_event
        self.has_ended = False
        self.last_words = ""
        self.last_id = 0
        self.mesh_writer = MeshWriter()
        self.listeners: dict[int, Listener] = {}
        self.outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for work in (self.write_lines, self.read_lines):
            threading.Thread(target=work, daemon=True).start()

    def write_lines(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            while line := self.outgoing.get():
                pipe.write(line)
                pipe.flush()

    def read_lines(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            for line in pipe:
                self.incoming.put(line)
        self.process.wait()
        self.incoming.put(b"")

    def send(self, words: list[str], mesh: Document | None, on_answer: Listener) -> None:
        self.last_id += 1
        self.listeners[self.last_id] = on_answer
        inline = "null" if mesh is None else self.mesh_writer.json_of(mesh)
        self.outgoing.put(f'{{"id":{self.last_id},"args":{json.dumps(words)},"mesh":{inline}}}\n'.encode())

    def ask(self, words: list[str], mesh: Document | None = None, patience: float = 5.0) -> Any:
        """Waits for the result of a request that is known to be quick."""
        answers: list[Document] = []
        self.send(words, mesh, answers.append)
        deadline = time.monotonic() + patience
        while not answers:
            if time.monotonic() > deadline or self.has_ended:
                raise Problem("plumb64 did not answer.")
            time.sleep(0.002)
            self.pump()
        if "error" in answers[0]:
            raise Problem(answers[0]["error"])
        return answers[0]["result"]

    def pump(self) -> bool:
        """Hands on whatever has arrived, and says whether anything has."""
        has_news = not self.incoming.empty()
        while not self.incoming.empty():
            line = self.incoming.get()
            if not line:
                self.has_ended = True
            elif not line.startswith(b"{") or not line.endswith(b"\n"):
                self.last_words = self.last_words or line.decode(errors="replace").strip()[:200]
            elif "event" in (document := json.loads(line)):
                self.on_event(document)
            elif listener := self.listeners.pop(document["id"], None):
                listener(document)
        return has_news

    def close(self) -> None:
        """`serve` ends with its input, unless a replay waits for a paused game."""
        self.outgoing.put(b"")
        threading.Thread(target=self.wait_for_end, daemon=True).start()

    def wait_for_end(self) -> None:
        try:
            self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            self.process.terminate()
