"""Checking memories against the code, with git and no model.

`claims` reads what a memory cites. `verifying` notes in a record which of that is there when it is
saved, and `comparison` finds what has gone since. `checking` keeps the results up to date in a
cache, which is all that hooks read.
"""
