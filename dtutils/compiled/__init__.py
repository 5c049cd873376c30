"""The optional fast engine: numba code in `kernels/`, and the adapters that call it."""
