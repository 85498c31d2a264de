"""Synthetic pages of old print, your own texts drawn row for row, ageing, and reading.

Everything here is done by the program `foxing`, which this package starts and talks to.
"""

from typing import TYPE_CHECKING, Any

from ._degrade import Aged, Degrade
from ._program import Error
from ._read import Word, read
from ._render import render

if TYPE_CHECKING:
    from ._pages import Pages, collate, pages

__all__ = ["Aged", "Degrade", "Error", "Pages", "Word", "collate", "pages", "read", "render"]


def __getattr__(name: str) -> Any:
    # These import torch where it is installed, which takes seconds.
    if name in ("Pages", "collate", "pages"):
        from . import _pages

        return getattr(_pages, name)
    raise AttributeError(f"module 'foxing' has no attribute {name!r}")
