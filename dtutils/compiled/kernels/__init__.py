"""The numba kernels: arrays in, arrays out.

They do what `tree/grower.py` does, faster. Read `bundles`, then `growth`, then the rest as
`growth` calls on them. Set NUMBA_DISABLE_JIT=1 to run them as plain Python.

The functions that run for each feature call only inlined ones, and return only at their end.
numba then drops its counting of references to their arrays, which a small node cannot afford.
"""
