"""Checking memories against the code, with git and no model.

`claims` reads what a memory cites, and `comparison` finds what has become of it. `checking` keeps
the results up to date in a cache, and hooks only read them, through `marks`.

`reversals` does the same for prose that rests on a record, such as a line of master.md.
"""
