"""How every numba kernel in Rex is compiled."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use, cache it on disk, and release the GIL while it runs.

    Notes
    -----
    Each page is measured in a thread of its own, so no kernel is `parallel`.

    numba watches only the file that defines a kernel for changes, so a kernel calls no kernel of
    another module. Constants are compiled in: after changing one that a kernel imports, delete the
    `__pycache__` beside that kernel.

    Callers allocate with numpy where they can, and keep to one set of argument types, because each
    allocation in a kernel and each further set of types costs compile time on the first start.

    Kernels often cast an index to `np.uint64`, which spares numba a check for negative indices.
    """
    return cast(Function, njit(nogil=True, cache=True, error_model="numpy")(function))
