"""How functions are compiled, and where the machine code is kept between runs."""

import hashlib
from collections.abc import Callable
from functools import cache
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.registry import CPUDispatcher
from numba.extending import models, overload_method, register_model, typeof_impl
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Planes = NDArray[np.uint8]
Doubles = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parent.parent

# Kernels never allocate, so they can do without numba's reference counting (`_nrt`), which would
# otherwise cost more than a whole move of a small game.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _cache_folder(package: str) -> str:
    # numba notices a change only in a kernel's own file, so the name covers all that it may call.
    digest = hashlib.sha256()
    for folder in sorted({ROOT / "game", ROOT / package}):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    return str(platformdirs.user_cache_path("qscope", appauthor=False) / digest.hexdigest()[:16])


def _compile(function: Function, **options: bool) -> Function:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(
        Path(function.__code__.co_filename).relative_to(ROOT).parts[0]
    )
    try:
        return cast(Function, numba.njit(cache=True, **options, **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It is called alike from Python and from other kernels."""
    return _compile(function)


def threaded(function: Function) -> Function:
    """Like `kernel`, but other threads run meanwhile, so it must have its own scratch."""
    return _compile(function, nogil=True)


def inline(function: Function) -> Function:
    """Like `kernel`, for a helper whose code is merged into each kernel that calls it."""
    return _compile(function, forceinline=True)


class _Inner(CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *arguments: object) -> None:
        raise TypeError(f"Only a kernel can call {self.__name__}; make it `inline`.")


def inner(function: Function) -> Function:
    """Like `inline`, for a helper that Python never calls. It compiles much sooner."""
    compiled: Any = _compile(function, forceinline=True, no_cpython_wrapper=True)
    compiled.__class__ = _Inner  # numba itself would jump to the missing wrapper, and crash
    return cast(Function, compiled)


class _TupleWithMethods(numba.types.NamedTuple):  # type: ignore[misc]
    """A numba type of our own, so that other named tuples in the process are left alone."""


register_model(_TupleWithMethods)(models.TupleModel)


def expose_methods(kind: type) -> None:
    """Let kernels call the compiled methods of the named tuple class `kind`."""
    typeof_impl.register(kind)(
        lambda value, _: _TupleWithMethods([numba.typeof(field) for field in value], kind)
    )
    for name in dir(kind):
        if source := getattr(getattr(kind, name), "py_func", None):
            _expose_method(name, tuple(signature(source).parameters))


@cache
def _expose_method(name: str, parameters: tuple[str, ...]) -> None:
    def resolve(self: Any, *arguments: Any) -> Any:
        return getattr(getattr(self.instance_class, name, None), "py_func", None)

    kind = Parameter.POSITIONAL_OR_KEYWORD
    resolve.__signature__ = Signature([Parameter(p, kind) for p in parameters])  # type: ignore[attr-defined]
    options = {**OPTIONS, "forceinline": True}
    overload_method(_TupleWithMethods, name, jit_options=options, strict=False)(resolve)
