"""foxing.Degrade."""

import operator
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from . import _images
from ._program import Path, Pipe, flags
from ._service import Service, keeper

Image = TypeVar("Image")

_EDGES = ("x0", "y0", "x1", "y1")
_BOXES = pa.list_(pa.struct([(edge, pa.int32()) for edge in _EDGES]))
_NO_BOXES = pa.nulls(1, _BOXES)
_service = keeper(
    pa.schema([("seed", pa.uint64()), ("index", pa.int64()), ("boxes", _BOXES), *_images.FIELDS])
)


@dataclass(frozen=True)
class Aged(Generic[Image]):
    """An aged image, and what became of its boxes, which keep their order."""

    image: Image
    boxes: NDArray[np.int32]  # x0, y0, x1, y1 for each; all 0 if it has left the image
    cut: NDArray[np.bool_]  # the image's edge runs through it
    illegible: NDArray[np.bool_]  # most of it is destroyed, or it has left the image
    effects: list[dict[str, Any]]


class Degrade:
    """A transform that ages an image from Pillow, NumPy or torch, and returns one of the same type and shape.

    Each call ages differently. Without a seed, the draws come from the module random, which a DataLoader
    seeds for each worker and epoch. A call with an index depends on the image, the seed and that index alone.
    """

    def __init__(
        self, recipe: Path = "newsprint", severity: float | None = None, seed: int | None = None
    ) -> None:
        self.recipe, self.severity, self.seed = recipe, severity, seed
        self._draws: tuple[object, random.Random] | None = None
        self._service().ask(None, lambda batch, pipe: [])

    def __call__(self, image: Image, index: int | None = None) -> Image:
        pixels, back = _images.to_pixels(image)
        request = [*self._chance(index), _NO_BOXES, *_images.to_columns(pixels)]
        aged: Image = back(self._service().ask(request, _images.from_answers)[0])
        return aged

    def with_boxes(self, image: Image, boxes: ArrayLike, index: int | None = None) -> Aged[Image]:
        """Ages an image, and moves boxes, each x0, y0, x1, y1 in pixels, as its pixels moved."""
        pixels, back = _images.to_pixels(image)
        corners = np.asarray(boxes, np.float64)
        if corners.size and (corners.shape[1:] != (4,) or not np.isfinite(corners).all()):
            raise ValueError("each box must be four finite numbers: x0, y0, x1, y1")
        corners = corners.reshape(-1, 4).clip(-(2**30), 2**30)
        edges = np.hstack([np.floor(corners[:, :2]), np.ceil(corners[:, 2:])]).astype(np.int32)
        listed = pa.ListArray.from_arrays([0, len(edges)], pa.StructArray.from_arrays(list(edges.T), _EDGES))

        def convert(batch: pa.RecordBatch, pipe: Pipe) -> list[Aged[Image]]:
            *moved, cut, illegible = map(np.array, batch.column("boxes").flatten().flatten())
            (aged,), (effects,) = _images.from_answers(batch, pipe), batch.column("effects").to_pylist()
            return [Aged(back(aged), np.stack(moved, axis=1), cut, illegible, effects)]

        return self._service().ask([*self._chance(index), listed, *_images.to_columns(pixels)], convert)[0]

    def __repr__(self) -> str:
        return f"Degrade(recipe={self.recipe!r}, severity={self.severity!r}, seed={self.seed!r})"

    def _service(self) -> Service:
        return _service(("synth", "degrade", *flags(recipe=self.recipe, severity=self.severity)), self.recipe)

    def _chance(self, index: int | None) -> Sequence[pa.Array]:
        index = self._draw() if index is None else operator.index(index)
        return pa.array([self.seed or 0], pa.uint64()), pa.array([index], pa.int64())

    def _draw(self) -> int:
        if self.seed is None:
            return random.getrandbits(53)
        # Each worker has a copy of this object, and the copies must not draw alike.
        loading = sys.modules.get("torch.utils.data")
        worker = loading.get_worker_info() if loading else None
        stream = worker.seed if worker else None
        if self._draws is None or self._draws[0] != stream:
            self._draws = stream, random.Random(f"{self.seed} {stream}")
        return self._draws[1].getrandbits(53)
