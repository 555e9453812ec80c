"""Keep a worker's resident memory close to what it uses."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 512 * 1024
"""Above the buffer that asyncio takes for each read of a socket, which has to stay cheap."""


def return_large_blocks() -> None:
    """Have glibc give each large block back to the system as soon as it is freed.

    By default it stops doing so after the first one, and each thread then keeps the room of the
    largest texts that it has ever handled.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        libc.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)
