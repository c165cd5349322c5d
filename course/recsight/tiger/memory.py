"""A hint to the memory allocator, for loops that make and drop many large tensors."""

import numpy as np


def keep_freed_memory() -> None:
    """Have each step reuse the last one's memory. Fetching it anew costs a tenth of an epoch.

    glibc hands free memory back to the system once it has twice the largest block, under 32 MB,
    that was ever freed (see M_MMAP_THRESHOLD in `man mallopt`). Elsewhere this does nothing.
    """
    np.empty(31 * 2**20, dtype=np.uint8)
