"""The statuses that a document may have. Hooks need these without the parser's imports."""

SUPERSEDED = "superseded"
PARTLY_SUPERSEDED = "partly superseded"
IN_FORCE = (
    *("accepted", "implemented", "implementable", "approved", "adopted", "active", "amended"),
    "final",
)
TURNED_DOWN = ("rejected", "declined", "withdrawn", "abandoned")
# A document with one of these replaces nothing, whatever it sets out to do.
NOT_IN_FORCE = ("proposed", "draft", "pending", "deferred", *TURNED_DOWN)
ENDED = (SUPERSEDED, "deprecated", "obsolete", *TURNED_DOWN)
# By the word that people write.
SHOWN_AS = {
    **{word: word for word in (*IN_FORCE, *NOT_IN_FORCE, *ENDED)},
    **dict.fromkeys(("superceded", "replaced", "obsoleted"), SUPERSEDED),
}
