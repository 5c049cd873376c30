"""Fresh problems to work by hand, for a notebook or a printed sheet.

A kind of problem is a function that draws a table and `require`s it to be fair. If it is not,
`kinds.py` draws again. Teachers keep sheets for years, so a seed's problem must never change:
any edit to a draw, a requirement or a slip's value needs a new kind.
"""
