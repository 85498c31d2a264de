"""Images between Pillow, NumPy, torch and Arrow."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from ._program import Pipe, Pixels, empty

FIELDS = [("pixels", pa.large_binary()), *((name, pa.int32()) for name in ("height", "width", "channels"))]
WHITE = 255


def to_pixels(image: Any) -> tuple[Pixels, Callable[[Pixels], Any]]:
    """Returns an image as height × width × channels, and what turns such pixels into its type again."""
    pillow, torch = sys.modules.get("PIL.Image"), sys.modules.get("torch")
    back: Callable[[Pixels], Any] = np.asarray
    if pillow and isinstance(image, pillow.Image):
        if image.mode not in ("1", "L", "RGB"):
            raise TypeError(f"the image has the mode {image.mode}; convert it to L or RGB")
        image, back = np.asarray(image.convert("L") if image.mode == "1" else image), pillow.fromarray
    elif torch and isinstance(image, torch.Tensor):
        if image.dtype != torch.uint8 or image.ndim != 3 or len(image) not in (1, 3):
            found = f"{image.dtype} and {tuple(image.shape)}"
            raise TypeError(f"a tensor must be uint8, and 1 or 3 × height × width; this one is {found}")
        device = image.device
        return image.permute(1, 2, 0).cpu().numpy(), lambda p: torch.from_numpy(p).permute(2, 0, 1).to(device)
    if not isinstance(image, np.ndarray):
        raise TypeError(f"an image must be from Pillow, NumPy or torch, not a {type(image).__name__}")
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,)):
        found = f"{image.dtype} and {image.shape}"
        raise TypeError(f"an array must be uint8, and height × width (× 1 or 3); this one is {found}")
    if image.ndim == 2:
        return image[:, :, None], lambda pixels: back(pixels[:, :, 0])
    return image, back


def to_columns(pixels: Pixels) -> list[pa.Array]:
    """Returns the columns of FIELDS for one request."""
    buffers = [None, pa.py_buffer(np.array([0, pixels.size])), pa.py_buffer(np.ascontiguousarray(pixels))]
    shape = pa.array(pixels.shape, pa.int32())
    return [pa.Array.from_buffers(pa.large_binary(), 1, buffers), shape[:1], shape[1:2], shape[2:]]


def from_answers(batch: pa.RecordBatch, pipe: Pipe) -> list[Pixels]:
    """Returns the images of a batch, which all have one height and one number of channels."""
    _, offsets, data = batch.column("pixels").buffers()
    ends, levels = np.frombuffer(offsets, np.int32, len(batch) + 1).tolist(), pipe.view(data)
    shape = batch.column("height")[0].as_py(), -1, batch.column("channels")[0].as_py()
    return [levels[start:end].reshape(shape) for start, end in zip(ends, ends[1:], strict=False)]


def widened(images: list[Pixels], width: int) -> list[Pixels]:
    """Adds the white that the program leaves off the ends of strips."""
    if all(image.shape[1] == width for image in images):
        return images
    height, _, channels = images[0].shape
    levels = empty(len(images) * height * width * channels)
    levels.fill(WHITE)
    whole = list(levels.reshape(-1, height, width, channels))
    for strip, image in zip(whole, images, strict=True):
        strip[:, : image.shape[1]] = image
    return whole
