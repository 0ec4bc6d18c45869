"""The statuses that are named. Hooks need these without the parser's imports."""

SUPERSEDED = "superseded"
PARTLY_SUPERSEDED = "partly superseded"
IN_FORCE = (
    *("accepted", "implemented", "implementable", "approved", "adopted", "active", "amended"),
    *("final", "partly implemented", "partly accepted"),
)
ENDED = (SUPERSEDED, "deprecated", "obsolete", "rejected", "declined", "withdrawn", "abandoned")
UNDECIDED = ("proposed", "draft", "pending", "deferred", "provisional", "in review", "on hold")
NAMED = (*IN_FORCE, *ENDED, *UNDECIDED, PARTLY_SUPERSEDED)
