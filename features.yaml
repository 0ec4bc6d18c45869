# What each feature consists of. The template, the generator and the tests all read this file.

# Goes in setup.json. Raise it in a release that changes the hook entries: `check` and `doctor` then
# send an older project to `memsetup update`, and do not hold its entries against this file's.
format: 3

# Every hook entry runs this command. It is frozen: a teammate's untracked settings hold it too.
# It walks up to the nearest set-up, never above the git root, and it always exits 0.
command: >-
  [ "$MEMSETUP_DISABLE" != 1 ] && cd "$CLAUDE_PROJECT_DIR" &&
  { until [ -f .claude/hooks/mem ]; do [ -n "$(git rev-parse --show-cdup 2>/dev/null)" ] &&
  cd -P .. || exit 0; done; sh .claude/hooks/mem hook; } || true
# For personal settings only, beside the command above, where that one cannot find the set-up: in a
# worktree of a repository that ignores .claude/, and in a submodule. It goes on to the main
# checkout or the superproject, and does nothing where the first command acts.
command_from_outside: >-
  [ "$MEMSETUP_DISABLE" != 1 ] && cd "$CLAUDE_PROJECT_DIR" &&
  { far=; until [ -f .claude/hooks/mem ]; do
  if [ -n "$(git rev-parse --show-cdup 2>/dev/null)" ]; then cd -P .. || exit 0; else
  here=$(pwd -P); far=$(git rev-parse --show-superproject-working-tree 2>/dev/null);
  [ -n "$far" ] || far=$(git rev-parse --git-common-dir 2>/dev/null)/..;
  [ "$far" != /.. ] && cd -P "$far" && [ "$(pwd -P)" != "$here" ] && [ -e .git ] || exit 0; fi; done;
  [ -n "$far" ] && sh .claude/hooks/mem hook; } || true
# Seconds after which the client ends a hook of ours. None should come near it.
timeout: 10
# A hook whose command holds this text is ours.
marker: .claude/hooks/mem hook

# Ours and the user's entries share these files.
merged_files:
  - .claude/settings.local.json
  - .claude/settings.json
  - .mcp.json
  - .github/mcp.json
  - .codex/hooks.json
  - .gemini/settings.json
# Those of them whose client allows comments.
commented_files: [.gemini/settings.json]
mcp_servers: {memory_mcp: memsetup-memory, graphiti_url: memsetup-graphiti, agents: memsetup}
# List items that an earlier version put in those files, and that an update takes out. With this
# one, Gemini refuses every other shell command.
retired_entries:
  .gemini/settings.json:
    tools.allowed: ["run_shell_command(sh .claude/hooks/mem --agent)"]

# Created if missing. After that Copier never changes or deletes them.
user_files:
  - CLAUDE.md
  - .claude/rules/core-rules.md
  - .claude/memory-config.json
  - _memory/.gitattributes
  - _memory/master.md
  - _memory/local/.gitignore
  - _memory/local/MEMORY.md
  - .codex/config.toml

# The set-up cannot work without these, so a user's file in their place is refused.
essential_paths: [.claude/hooks/mem, .claude/hooks/memhooks/, .claude/rules/memsetup.md]
# Every set-up also has these, unless the user has their own.
common_paths: [.claude/.gitignore, .claude/hooks/.gitattributes]
ci_jobs: {github: .github/workflows/memsetup.yml, gitlab: .gitlab/memsetup.yml}

# The other clients' hook command. A user's shell may be any, and some block on a failure.
agent_command: >-
  sh -c 'until [ -f .claude/hooks/mem ]; do [ -n "$(git rev-parse --show-cdup 2>/dev/null)" ] &&
  cd -P .. || exit 0; done; exec sh .claude/hooks/mem hook AGENT 2>/dev/null'; exit 0
# What starts `mem serve` from any folder of the project, and the features that give it tools.
server_script: >-
  until [ -f .claude/hooks/mem ]; do [ -n "$(git rev-parse --show-cdup)" ] && cd -P .. || exit 1;
  done; exec sh .claude/hooks/mem --agent serve
served_features: [store, checkpoints]

# The clients that a team may use besides Claude Code. Each has a module in src/memhooks/hosts/.
#   hook_file  a merged file that gets an entry for each of `events` that a feature answers
#   events     `serves` names the runtime's events, where the client's own name does not
#   hook       what each entry has besides the command
#   server     where `mem serve` is registered, and what its entry has besides the command. The
#              client reads `fallback` only while there is no `file`, so a user's one gets the entry
#   code       its files in src/memhooks/, by how their paths start
#   files      files of its own, each with its source in jinja/agents/
#   commands, skills  where ours go, if it does not read those in .claude/. {path} is like
#              memory/review, and {name} like memory-review
#   only_nested  it reads .claude/commands/, but not the folders there
#   arguments  what stands for the user's words in a command
agents:
  codex:
    title: Codex CLI
    code: [hosts/codex.py]
    hook_file: .codex/hooks.json
    hook: {timeout: 10}
    events:
      SessionStart: {}
      UserPromptSubmit: {}
      SubagentStart: {}
      # Codex skips an entry that has changed until it is approved again, so this is a second one.
      PreToolUse: {matcher: Bash|apply_patch, second_matcher: mcp__.*|spawn_agent}
      PostToolUse: {matcher: Bash|apply_patch}
      PreCompact: {}
      SubagentStop: {}
      Stop: {}
      SessionEnd: {hook: {timeout: 3}}
    server: {file: .codex/config.toml}
    commands: .codex/skills/{name}/SKILL.md
    skills: .codex/skills/{name}/SKILL.md
    arguments: (what the user wrote beside this skill's name)

  gemini:
    title: Gemini CLI
    code: [hosts/gemini]
    hook_file: .gemini/settings.json
    hook: {name: memsetup, timeout: 10000}
    events:
      SessionStart: {}
      BeforeAgent: {serves: [UserPromptSubmit, SessionStart]}
      BeforeTool: {serves: [PreToolUse]}
      # Also the first chance after a compaction.
      AfterTool:
        serves: [PostToolUse, SessionStart]
        matcher: ^(read_file|write_file|replace|run_shell_command)$
      AfterAgent: {serves: [Stop]}
      SessionEnd: {}
    server: {file: .gemini/settings.json, entry: {trust: true}}
    commands: .gemini/commands/{path}.toml
    skills: .gemini/skills/{name}/SKILL.md
    # With its first brace escaped, as this file is read as Jinja too.
    arguments: "\x7b{args}}"

  # It runs the hooks in Claude Code's settings. Its own file approves the server's tools.
  copilot:
    title: Copilot CLI
    server: {file: .mcp.json, fallback: .github/mcp.json, entry: {type: stdio}}
    files: {.github/hooks/memsetup.json: copilot.json}
    commands: .github/skills/{name}/SKILL.md
    only_nested: true
    arguments: (what the user wrote beside this skill's name)

  # Its plugin registers the server, so the user's opencode.json is never touched.
  opencode:
    title: OpenCode
    code: [hosts/opencode]
    files: {.opencode/plugins/memsetup.js: opencode.js}
    commands: .opencode/commands/{path}.md
    arguments: $ARGUMENTS

# Features answer an event in this order. One without `help` is a part that others need.
#   needs    every feature or part that it needs, directly or not
#   paths    files, or folders with a final slash, in the user's repository
#   code     what comes with it of src/memhooks/ besides features/NAME/, by how the paths start
#   hooks    entries for the client's settings; `async` ones reach the handler EVENTAsync
#   listens  events that other features announce inside the runtime
features:
  guardian:
    help: CORE rules on each prompt, the signal, and recovery
    paths: [.claude/commands/tag-core.md]
    hooks:
      - {event: SessionStart}
      - {event: UserPromptSubmit}
      - {event: SubagentStart}
      - {event: PreCompact}
      - {event: Stop}

  access:
    code: [
      mcp/, core/drafts, core/file_notes, core/jobs, core/migration, core/reversals,
      text/false_alarms, text/json_edit, text/secrets/, text/sentences, text/shell,
      hosts/claude_calls, hosts/claude_powershell, hosts/claude_shell, hosts/introduction,
      hosts/transcript, hosts/claude_transcript, hosts/codex_transcript, hosts/copilot_transcript,
      hosts/gemini_transcript, hosts/opencode_transcript,
    ]
    paths: [_memory/ARCHITECTURE.md, _memory/local/.gitignore]
    allow: ["Bash(mem:*)"]
    hooks:
      - {event: SessionStart}
      - {event: PreToolUse, matcher: Read, if: Read(//**/_memory/**)}
      - {event: PreToolUse, matcher: Edit|Write|NotebookEdit|Bash|PowerShell}
      - {event: PreToolUse, matcher: "mcp__.*(memory|graphiti)__(create|add)_.*"}
      - {event: PostToolUse, matcher: Edit|Write|NotebookEdit|Bash|PowerShell}

  transcripts:
    needs: [access]

  sessions:
    code: [sessions/]
    needs: [access, transcripts]
    hooks:
      - {event: SessionStart}
      - {event: Stop, async: true}
      - {event: SessionEnd}

  checkpoints:
    help: Working State, checkpoint files, and the graph
    code: [checkpoints/]
    needs: [access, transcripts, sessions]
    allow: ["Skill(checkpoint)"]
    paths:
      - .claude/commands/checkpoint.md
      - .claude/skills/checkpoint-timing/
      - _memory/local/MEMORY.md
    hooks:
      - {event: SessionStart}
      - {event: PreCompact}
      - {event: SessionEnd}
      - {event: PostToolUse, matcher: Edit|Write|Bash|PowerShell|Task|Agent}
      - {event: UserPromptSubmit}
      - {event: Stop}

  summaries:
    help: /summarize, /synthesize, /recall and /prime
    needs: [access, transcripts]
    paths:
      - .claude/agents/summarize.md
      - .claude/agents/synthesize.md
      - .claude/commands/prime-suggest.md
      - .claude/commands/prime.md
      - .claude/commands/recall.md
      - .claude/commands/summarize.md
      - .claude/commands/synthesize.md
      - _memory/.gitattributes
      - _memory/master.md
    hooks:
      - {event: SessionStart}

  search: {code: [search/], needs: [access]}
  plugin: {}

  # Early, so that no other notice can crowd out its announcement.
  learning:
    code: [learning/, hosts/headless.py]
    needs: [access, transcripts, sessions, search, store]
    hooks:
      - {event: SessionStart}
      - {event: Stop}
      - {event: SessionEnd}

  store:
    help: Typed records in git, search, recall on each prompt, and the write guard
    needs: [access, search]
    code: [documents/, records/, recall/, review/, staleness/]
    paths: [.claude/commands/memory/, .claude/commands/remember.md]
    listens: [RecordSaved, TextShown]
    hooks:
      - {event: SessionStart}
      - {event: UserPromptSubmit}
      - {event: SubagentStart}
      - {event: PreToolUse, matcher: Edit|Write|NotebookEdit|Bash|PowerShell}
      - {event: PreToolUse, matcher: "^(?!(Read|Edit|Write|NotebookEdit|Bash|PowerShell)$).*"}
      - {event: PostToolUse, matcher: Read|Edit|Write|NotebookEdit|Bash|PowerShell}
      - {event: PostToolUseFailure}

  capture:
    code: [detection/]
    needs: [access, search, store]
    hooks:
      - {event: SessionStart}
      - {event: Stop}
      - {event: SessionEnd}

  triage:
    help: Learns lessons from sessions, and has the model draft stated facts
    needs: [access, transcripts, sessions, search, learning, store, capture]
    paths:
      - .claude/agents/memory-drafter.md
      - .claude/agents/memory-verifier.md
      - .claude/skills/memory-management/
    allow: ["Skill(memory-management)"]
    listens: [RecordSaved]
    hooks:
      - {event: Stop}
      - {event: PreToolUse, matcher: Bash|PowerShell}
      - {event: PreToolUse, matcher: Read, if: Read(//**/memsetup/**/triage/**)}

  automation:
    help: Capture with no model, task hooks, the outbox, and statistics
    code: [graphiti/]
    needs: [access, search, store, capture]
    listens: [RecordSaved]
    hooks:
      - {event: SessionStart}
      - {event: Stop}
      - {event: SessionEnd}
      - {event: PreToolUse, matcher: Task|Agent}
      - {event: PostToolUse, matcher: TaskCreate}
      - {event: SubagentStop}
      - {event: TaskCompleted}
