"""A cache of values that are slow to make, in which each version can build on the one before."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache


class _Slot[Value]:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Value | None = None


class LatestCache[Value]:
    """Keep the latest value for each of the most recently used keys.

    Each key has a lock, so a thread waits only for others that want the same key.
    """

    def __init__(self, max_keys: int) -> None:
        self._slot_for = lru_cache(max_keys)(lambda key: _Slot[Value]())

    def get(self, key: Hashable, renew: Callable[[Value | None], Value]) -> Value:
        """Return the key's value. `renew` gets the cached one, and returns it or a newer one."""
        slot = self._slot_for(key)
        with slot.lock:
            slot.value = renew(slot.value)
            return slot.value
