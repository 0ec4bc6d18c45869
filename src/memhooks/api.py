"""All that the generator and the benchmarks may import of the runtime. No repo gets this file."""

from memhooks.checkpoints.checkpoint import SECTIONS, Checkpoint, load_all
from memhooks.checkpoints.working_state import STATE_LINES, WARN_FROM_LINES, MemoryFile
from memhooks.core import activity_log, budget, files, schema, switch
from memhooks.core.errors import MemError
from memhooks.core.files import pretty, read_object, read_text
from memhooks.core.git import INHERITED_VARIABLES, Git, GitError
from memhooks.core.project import (
    PLUGIN,
    PLUGIN_CORE_RULES,
    PLUGIN_OTHER_RULES,
    RULES_FILE,
    SETUP,
    Project,
)
from memhooks.core.repository import Checkout, git_root
from memhooks.core.schema import faults, unknown_key
from memhooks.core.settings import CONFIG_FILE, PERSONAL_FILE, Settings, flatten
from memhooks.detection import prose
from memhooks.detection.detector import detect
from memhooks.detection.exchange import Exchange, ToolCall
from memhooks.detection.turns import Turn
from memhooks.dispatch import answer
from memhooks.documents import survey
from memhooks.documents.finding import USUAL_PLACES, Finder
from memhooks.documents.library import Library
from memhooks.documents.page import Page
from memhooks.graphiti import outbox, server
from memhooks.graphiti.server import HEADER_VARIABLE
from memhooks.hosts import host_of_hook, transcripts
from memhooks.hosts.claude import TOOL_KINDS
from memhooks.hosts.claude_transcript import as_typed
from memhooks.hosts.transcript import OUR_COMMANDS
from memhooks.learning import status
from memhooks.loader import HEADING
from memhooks.recall.by_prompt import is_recall_on
from memhooks.recall.lines import BUDGET
from memhooks.records.categories import FOLDERS
from memhooks.records.comparison import DUPLICATE_SHARE, SAME, both_hold, relation
from memhooks.records.document_file import DocumentFile, as_indexed
from memhooks.records.from_text import content_from_text
from memhooks.records.record import FILE_LIMIT, NOT_STATED, Record, read_data, with_plain_labels
from memhooks.records.saving import RecordWriter
from memhooks.records.stale_marks import DELETED, NAME, RENAMED, Mark, Marks
from memhooks.records.store import PERSONAL_ONLY, Store
from memhooks.records.validation import draft_schema, file_faults, placement_faults, record_schema
from memhooks.review.findings import Review
from memhooks.review.kinds import KINDS
from memhooks.review.lessons import occasions
from memhooks.rules.project_rules import ENTRY_FILES, Rules, resolve_import
from memhooks.rules.rules_file import RulesFile, without_signal
from memhooks.search.document import Document
from memhooks.search.duplicates import near_duplicates
from memhooks.search.index import Index
from memhooks.search.paths import is_glob
from memhooks.search.pointers import pointers_of
from memhooks.search.tuning import TUNINGS
from memhooks.sessions import log
from memhooks.staleness import names, provenance
from memhooks.staleness.claims import Claims
from memhooks.staleness.comparison import Comparison, Subject
from memhooks.staleness.history import RENAMES, History
from memhooks.staleness.since import Affected, Report, compare
from memhooks.staleness.tree import with_folders
from memhooks.text import json_edit, markdown, secrets, wording

__all__ = [
    "BUDGET",
    "CONFIG_FILE",
    "DELETED",
    "DUPLICATE_SHARE",
    "ENTRY_FILES",
    "FILE_LIMIT",
    "FOLDERS",
    "HEADER_VARIABLE",
    "HEADING",
    "INHERITED_VARIABLES",
    "KINDS",
    "NAME",
    "NOT_STATED",
    "OUR_COMMANDS",
    "PERSONAL_FILE",
    "PERSONAL_ONLY",
    "PLUGIN",
    "PLUGIN_CORE_RULES",
    "PLUGIN_OTHER_RULES",
    "RENAMED",
    "RENAMES",
    "RULES_FILE",
    "SAME",
    "SECTIONS",
    "SETUP",
    "STATE_LINES",
    "TOOL_KINDS",
    "TUNINGS",
    "USUAL_PLACES",
    "WARN_FROM_LINES",
    "Affected",
    "Checkout",
    "Checkpoint",
    "Claims",
    "Comparison",
    "Document",
    "DocumentFile",
    "Exchange",
    "Finder",
    "Git",
    "GitError",
    "History",
    "Index",
    "Library",
    "Mark",
    "Marks",
    "MemError",
    "MemoryFile",
    "Page",
    "Project",
    "Record",
    "RecordWriter",
    "Report",
    "Review",
    "Rules",
    "RulesFile",
    "Settings",
    "Store",
    "Subject",
    "ToolCall",
    "Turn",
    "activity_log",
    "answer",
    "as_indexed",
    "as_typed",
    "both_hold",
    "budget",
    "compare",
    "content_from_text",
    "detect",
    "draft_schema",
    "faults",
    "file_faults",
    "files",
    "flatten",
    "git_root",
    "host_of_hook",
    "is_glob",
    "is_recall_on",
    "json_edit",
    "load_all",
    "log",
    "markdown",
    "names",
    "near_duplicates",
    "occasions",
    "outbox",
    "placement_faults",
    "pointers_of",
    "pretty",
    "prose",
    "provenance",
    "read_data",
    "read_object",
    "read_text",
    "record_schema",
    "relation",
    "resolve_import",
    "schema",
    "secrets",
    "server",
    "status",
    "survey",
    "switch",
    "transcripts",
    "unknown_key",
    "with_folders",
    "with_plain_labels",
    "without_signal",
    "wording",
]
