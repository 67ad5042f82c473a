"""Libraries that are slow to import, imported when a function first uses them."""

from __future__ import annotations

from importlib import import_module
from typing import Any


class Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        found = getattr(import_module(self._module), name)
        setattr(self, name, found)
        return found


special = Deferred("scipy.special")
optimize = Deferred("scipy.optimize")
