"""Which pages of an epoch a rank has seen."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Progress:
    """Places in a rank's share: all those before next, and those in later, which workers gave out of turn."""

    next: int = 0
    later: set[int] = field(default_factory=set)

    def add(self, places: Iterable[int]) -> None:
        for place in places:
            if place >= self.next:
                self.later.add(place)
        while self.next in self.later:
            self.later.remove(self.next)
            self.next += 1

    def copy(self) -> "Progress":
        return Progress(self.next, set(self.later))
