"""The latest of something that is slow to make, kept in memory so that the next can build on it."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any


class LatestCache[Value]:
    """One value to a key, for the keys last used. Threads wait only for their own key's."""

    def __init__(self, keys: int) -> None:
        self._slot = lru_cache(keys)(lambda key: {"lock": threading.Lock(), "value": None})

    def get(self, key: Hashable, renew: Callable[[Value | None], Value]) -> Value:
        """`renew` is given the value so far, and returns it or a newer one."""
        slot: dict[str, Any] = self._slot(key)
        with slot["lock"]:
            slot["value"] = renew(slot["value"])
            return slot["value"]
