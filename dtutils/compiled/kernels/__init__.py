"""The numba kernels: arrays in, arrays out.

They do what `tree/grower.py` does, faster. Read `bundles`, then `growth`, then the rest as
`growth` calls on them. Set NUMBA_DISABLE_JIT=1 to run them as plain Python.
"""
