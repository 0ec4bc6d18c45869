"""The categories of memory. Every hook needs these names, so nothing is imported here."""

# A record's category: its folder.
FOLDERS = {
    "decision": "decisions",
    "runbook": "runbooks",
    "constraint": "constraints",
    "tech_debt": "tech-debt",
    "preference": "preferences",
    "session_summary": "sessions",
}
DOCUMENT_CATEGORIES = ("adr", "note")
