"""Times a job at its sizes, beside its peers, and prints a row of the Markdown table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median

COLUMNS = ("Case", "Sizes", "Rate", "Peak MB", "Rate, larger", "Peak MB, larger", "Peer", "Ratio")


@dataclass(frozen=True)
class Result:
    rate: float
    megabytes: float


@dataclass(frozen=True)
class Peer:
    name: str
    rate: Callable[[], float]


Job = Callable[[int], Result]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, [*cells, *[""] * (len(COLUMNS) - len(cells))])) + " |", flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def figures(results: Sequence[Result]) -> Result:
    return Result(median(r.rate for r in results), max(r.megabytes for r in results))


@dataclass
class Table:
    scale: float
    rounds: int
    failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        row(*COLUMNS)
        row(*["---"] * len(COLUMNS))

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def case(
        self, title: str, job: Job, size: int, unit: str, *peers: Peer, times: int = 10, repeat: bool = False
    ) -> float:
        """Times a job at a size and at that many times it, and returns the last rate."""
        sizes = sorted({self.scaled(size), self.scaled(size * times)})
        try:
            rounds = [
                ([job(n) for n in sizes], [peer.rate() for peer in peers])
                for _ in range(self.rounds if repeat else 1)
            ]
        except RuntimeError as error:
            self.failures.append(f"{title}: {error}")
            row(title, "failed")
            return float("nan")
        results = [figures([ours[i] for ours, _ in rounds]) for i in range(len(sizes))]
        rates = [median(theirs[i] for _, theirs in rounds) for i in range(len(peers))]
        cells = [cell for r in results for cell in (figure(r.rate), f"{r.megabytes:.0f}")]
        row(
            title,
            f"{'; '.join(f'{n:,}' for n in sizes)} {unit}",
            *[*cells, "", ""][:4],
            "; ".join(f"{peer.name}: {figure(rate)}" for peer, rate in zip(peers, rates, strict=True)),
            "; ".join(figure(results[-1].rate / rate) for rate in rates),
        )
        return results[-1].rate
