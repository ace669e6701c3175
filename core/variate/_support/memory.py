"""A hint to the allocator, for jobs that make and drop many large arrays."""

from functools import cache


@cache
def let_malloc_reuse_memory() -> None:
    """Once glibc has freed a block this large, it stops faulting in fresh pages for smaller ones.

    See M_MMAP_THRESHOLD in mallopt(3). The block is never touched.
    """
    bytes(2**24)
