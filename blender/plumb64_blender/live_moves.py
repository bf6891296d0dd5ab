"""Live's part for fast64's actor empties: each running actor follows its empty."""

from dataclasses import dataclass, field

from .client import Client, Document
from .fast64_actors import Placed
from .moving import Status, called


@dataclass
class Follower:
    # Where Live first saw the empty, which is taken for the place that the game spawns the actor at.
    spawn: Placed
    wanted: Placed
    put: Placed | None = None
    is_due: bool = False
    # An actor may choose its own yaw, so it is left that until its empty turns.
    is_turned: bool = False
    status: Status | None = None

    def words(self) -> list[str]:
        words = ["move-actor", self.wanted.actor, *map(str, self.wanted.position)]
        if self.is_turned and self.wanted.yaw is not None:
            words += ["--yaw", str(self.wanted.yaw)]
        for place in filter(None, (self.put, self.spawn)):
            words += ["--near", *map(str, place.position)]
        return words

    def send_again(self) -> None:
        self.is_due = self.is_due or self.wanted != self.spawn


@dataclass
class LiveMoves:
    """It outlasts Live being turned off, as the game's actors stay where they were put."""

    # By the empty's name. A deleted one stays, as an undo may bring it back.
    followers: dict[str, Follower] = field(default_factory=dict)
    present: list[str] = field(default_factory=list)
    # A copy starts at its original's place, and must not take that one's actor along.
    added: list[str] = field(default_factory=list)
    is_sending: bool = False

    def begin(self, empties: dict[str, Placed]) -> None:
        self.read(empties)
        self.followers |= {name: Follower(empties[name], empties[name]) for name in self.added}
        self.read(empties)

    def read(self, empties: dict[str, Placed]) -> None:
        gone = {self.followers[name].wanted: name for name in self.present if name not in empties}
        self.present, self.added = [], []
        for name, placed in empties.items():
            if name not in self.followers and placed in gone:
                self.followers[name] = self.followers.pop(gone.pop(placed))
            follower = self.followers.get(name)
            if follower is None or follower.spawn.actor != placed.actor:
                self.added.append(name)
                continue
            self.present.append(name)
            follower.is_due |= placed != follower.wanted
            follower.is_turned |= placed.yaw != follower.spawn.yaw
            follower.wanted = placed

    def on_scene(self) -> None:
        for follower in self.followers.values():
            follower.send_again()

    def on_moving(self, before: list[Document], now: list[Document]) -> None:
        """An actor that has just spawned is where the game's own data has it."""
        for follower in self.followers.values():
            if len(called(follower.spawn.actor, now)) > len(called(follower.spawn.actor, before)):
                follower.send_again()

    def send_next(self, client: Client, scene_id: int) -> None:
        name = next((name for name, one in self.followers.items() if one.is_due and name in self.present), None)
        if name is None or self.is_sending:
            return
        # It goes to the back, so that several which are dragged together take turns.
        follower = self.followers[name] = self.followers.pop(name)
        sent = follower.wanted

        def on_answer(answer: Document) -> None:
            self.is_sending = False
            if "error" in answer:
                follower.status = Status(f"The actor of {name} was not moved: {answer['error']}.", True)
                return
            result, follower.put = answer["result"], sent
            news = "; ".join(result["notes"]) or f"{result['name']} has followed it"
            follower.status = Status(f"{name}: {news}.", bool(result["went_back"]))

        self.is_sending, follower.is_due = True, False
        client.send([*follower.words(), "--scene", str(scene_id)], None, on_answer)

    def statuses(self) -> list[Status]:
        """They are those of the last move, of each that failed, and of the empties that have no actor."""
        told = [one.status for name, one in reversed(self.followers.items()) if one.status and name in self.present]
        found = told[:1] + [status for status in told[1:] if status.is_trouble]
        if self.added:
            found.append(Status(f"The game has no actor for what is new since Live began: {', '.join(self.added)}."))
        return found
