"""Whether a file will be gone after the next deploy."""

import os
from pathlib import Path

import psutil

EPHEMERAL_DISK = (
    "SQLite is on an ephemeral disk: runs and documents are lost when the host replaces it. "
    "Set DATABASE_URL to a Postgres, or put DATA_DIR on a volume."
)

_HOSTS = ("DYNO", "K_SERVICE", "CNB_STACK_ID")
"""Heroku, Cloud Run, and any image made by a buildpack."""
_FILE_SYSTEMS = ("overlay", "tmpfs")


def is_ephemeral(file: Path) -> bool:
    if any(name in os.environ for name in _HOSTS):
        return True
    mounts = psutil.disk_partitions(all=True)
    above = [mount for mount in mounts if file.resolve().is_relative_to(mount.mountpoint)]
    return bool(above) and max(above, key=lambda m: len(m.mountpoint)).fstype in _FILE_SYSTEMS
