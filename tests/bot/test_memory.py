"""A worker gives back the memory of large texts that it is done with."""

import platform
import subprocess
import sys

import pytest

FREES_ALL_BUT_THE_NEWEST = """
import psutil
from bot.serving.memory import return_large_blocks

return_large_blocks()
bytearray(8_000_000)
before = psutil.Process().memory_info().rss
texts = [b"x" * 2_000_000 for _ in range(20)]
del texts[:-1]
print(psutil.Process().memory_info().rss - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It is glibc that keeps them.")
def test_large_texts_that_are_freed_leave_the_resident_memory():
    kept = subprocess.check_output([sys.executable, "-c", FREES_ALL_BUT_THE_NEWEST])
    assert int(kept) < 10_000_000
