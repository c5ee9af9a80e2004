"""What this machine offers: cores, a GPU, bfloat16. Imports no torch, so that a cached run need not."""

import ctypes
import math
import os
from functools import cache
from pathlib import Path
from typing import Literal

Precision = Literal["float32", "bfloat16"]


def available_cores() -> int:
    """The cores that this process may use now: the least of its affinity, its cgroup's quota and OMP_NUM_THREADS."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    quota, _, period = _read("/sys/fs/cgroup/cpu.max").strip().partition(" ")
    if quota.isdigit():
        limits.append(math.ceil(int(quota) / int(period)))
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        limits.append(int(asked))
    return max(1, min(limits))


@cache
def fastest_precision() -> Precision:
    """bfloat16 where the hardware multiplies it natively; emulated, it is slower than float32."""
    flags = set(_read("/proc/cpuinfo").split())
    return "bfloat16" if flags & {"avx512_bf16", "amx_bf16", "bf16"} or _cuda_generation() >= 8 else "float32"


def _cuda_generation() -> int:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    major, compute_capability_major = ctypes.c_int(0), 75
    if driver.cuInit(0) == 0:
        driver.cuDeviceGetAttribute(ctypes.byref(major), compute_capability_major, 0)
    return major.value


def _read(path: str) -> str:
    return Path(path).read_text() if Path(path).exists() else ""
