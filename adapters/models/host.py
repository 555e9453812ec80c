"""What this process may use of its host. In a container that is less than the machine has."""

import math
import os
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

import psutil

from adapters.models.config import IN_EARNEST
from core.errors import SetupError

T = TypeVar("T")

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def usable_memory() -> int:
    limits = _limits("memory.max") + _limits("memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().total, *(limit[0] for limit in limits)])


def usable_cores() -> int:
    """Counts physical cores: llama.cpp gains nothing from a second thread, unless cores are few."""
    cores = [max(psutil.cpu_count(logical=False) or 1, min(os.cpu_count() or 1, 4))]
    if hasattr(os, "sched_getaffinity"):
        cores.append(len(os.sched_getaffinity(0)))
    first_version = zip(
        _limits("cpu/cpu.cfs_quota_us"), _limits("cpu/cpu.cfs_period_us"), strict=False
    )
    quotas = _limits("cpu.max") + [quota + period for quota, period in first_version]
    return min(cores + [math.ceil(quota / period) for quota, period in quotas])


def require_memory(needed: int) -> None:
    if (usable := usable_memory()) < needed:
        raise SetupError(
            f"The embedded model needs about {_size(needed)} of memory, "
            f"and this host allows {_size(usable)}. {IN_EARNEST}"
        )


def require_disk(needs: dict[Path, int]) -> None:
    """Folders on the same disk share its free space."""
    by_disk: dict[int, int] = {}
    for folder, size in needs.items():
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        disk = existing.stat().st_dev
        by_disk[disk] = by_disk.get(disk, 0) + size
        if (free := shutil.disk_usage(existing).free) < by_disk[disk]:
            raise SetupError(
                f"The embedded model needs {_size(by_disk[disk])} of disk for {folder}, "
                f"which has {_size(free)} free. {IN_EARNEST}"
            )


def in_background(work: Callable[[], T]) -> Future[T]:
    """Runs `work` on a daemon thread. An executor's would make Ctrl-C wait for a download."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # So that one waiter can't cancel it for the others.

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="local-model", daemon=True).start()
    return future


def _limits(name: str) -> list[list[int]]:
    """The numbers in a limit's file, for our control group and each above it that sets one."""
    groups = [Path()]
    for line in _read(MEMBERSHIP).splitlines():
        if line.startswith("0::"):
            own = Path(line.removeprefix("0::").lstrip("/"))
            groups = [own, *own.parents]
    found = (_read(CGROUPS / group / name).split() for group in groups)
    return [[int(word) for word in words] for words in found if words and words[0].isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
