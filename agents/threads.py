"""Running `threaded` kernels on several cores at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise


@cache
def pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def share_out(work: Callable[[slice], None], rows: int, threads: int, least: int) -> None:
    """Call `work` on consecutive parts of the rows, each of `least` or more, in a thread each."""
    parts = min(threads, rows // max(1, least))
    if parts < 2:
        work(slice(rows))
        return
    mine, *others = (slice(*ends) for ends in pairwise(rows * n // parts for n in range(parts + 1)))
    helping = [pool(threads - 1).submit(work, part) for part in others]
    work(mine)
    for helper in helping:
        helper.result()
