"""Live's part for the level: each change goes into the scene that was in play when Live began."""

import time
from dataclasses import dataclass, field

from .client import Client, Document
from .live_meshes import RETRY, LiveMeshes
from .moving import Status


@dataclass
class Live:
    scene_id: int | None = None
    is_due: bool = True
    is_sending: bool = False
    sent: Document | None = None
    # Set while the game cannot take the mesh for the moment.
    retry_at: float | None = None
    # What came of the last mesh.
    statuses: list[Status] = field(default_factory=list)
    meshes: LiveMeshes = field(default_factory=LiveMeshes)

    def is_ready(self) -> bool:
        is_time_to_retry = self.retry_at is not None and time.monotonic() >= self.retry_at
        return (self.is_due or is_time_to_retry) and not self.is_sending

    def send(self, client: Client, name: str, mesh: Document) -> None:
        def on_answer(answer: Document) -> None:
            self.is_sending = False
            self.sent = None if "error" in answer else self.sent
            if answer.get("try_again"):
                self.retry_at = time.monotonic() + RETRY
                self.statuses = [Status("The game cannot take this mesh just now. It goes in when the game runs.")]
            elif "error" in answer:
                self.statuses = [Status(f"The game keeps the mesh that it has: {answer['error']}", True)]
            else:
                self.statuses = [Status("The game has this mesh."), *map(Status, answer["result"]["notes"])]

        if mesh != self.sent:
            self.is_sending, self.sent = True, mesh
            client.send(["load", f"Blender: {name}", "--scene", str(self.scene_id)], mesh, on_answer)
