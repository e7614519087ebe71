"""How every numba kernel in Rex is compiled."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while running.

    Pages run one to a thread, so no kernel is `parallel`. numba watches only a kernel's own file
    for changes, so a kernel calls no kernel of another module. Callers allocate with numpy where
    they can, and keep to one set of argument types: each costs compile time on the first start.
    """
    return cast(Function, njit(nogil=True, cache=True, error_model="numpy")(function))
