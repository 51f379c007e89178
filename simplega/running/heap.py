"""Room in the heap for the large arrays that each generation makes and drops.

The C library hands such memory back to the system at once, and every page then costs a fault when it is next used:
over half of a large run's time. Nothing here is shared or used again, so an array that a user keeps stays theirs.
"""

from __future__ import annotations

import numpy as np

from ..core.kernels import Array

#: The C library keeps no block larger than 32 MB in the heap.
BLOCK_BYTES, MOST_BLOCKS = 30 * 2**20, 40


def room_for(size: int) -> list[Array]:
    """While the list lives, the heap has a gap of `size` bytes. A page takes no memory until it is used."""
    try:
        np.empty(BLOCK_BYTES, dtype=np.uint8)  # Dropping one large block makes the library keep those up to its size.
        blocks = [np.empty(BLOCK_BYTES, dtype=np.uint8) for _ in range(min(size // BLOCK_BYTES, MOST_BLOCKS) + 2)]
    except MemoryError:  # Addresses are rationed. The run will only be slower.
        return []
    return blocks[-1:] if size > BLOCK_BYTES else []  # The others leave the gap, and it keeps that from being trimmed.
