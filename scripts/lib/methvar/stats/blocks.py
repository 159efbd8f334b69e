"""How much of a matrix a step holds at once, so that memory does not grow with the cohort."""

# Values to a block. Arithmetic makes many temporary arrays, which should stay in the processor's
# cache. Reading and writing make few, and pay for each call.
FOR_ARITHMETIC, FOR_TRANSFER = 2**18, 2**20
# Probes that the compiled loops take at once. They are much quicker on a block of whole tiles.
TILE = 32


def spans(length: int, step: int) -> list[slice]:
    return [slice(at, min(at + step, length)) for at in range(0, length, step)]


def block_rows(width: int, values: int = FOR_ARITHMETIC, fewest: int = 1) -> int:
    """How many rows of this width make a block."""
    return max(fewest, values // max(width, 1))


def blocks(length: int, width: int, values: int = FOR_ARITHMETIC, fewest: int = 1) -> list[slice]:
    """Consecutive blocks of the rows of a `length` x `width` matrix."""
    return spans(length, block_rows(width, values, fewest))
