"""What the side-by-side benchmarks share. Import it first: it keeps the process to one core."""

import os
import time

import psutil

os.environ["OMP_NUM_THREADS"] = "1"
if hasattr(psutil.Process, "cpu_affinity"):
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])


def rate(work, seconds=2.0):
    """Units a second, where each call of `work` returns its units. The first is a warm-up."""
    work()
    done, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        done += work()
    return done / elapsed


def report(task, ours, **peers):
    others = ", ".join(f"{name} {speed:,.0f}" for name, speed in peers.items())
    print(f"{task}: Qscope {ours:,.0f}/s; {others}; {ours / max(peers.values()):.1f}×", flush=True)
