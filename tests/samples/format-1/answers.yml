# Copier keeps this file. To change an answer: memsetup update -d KEY=VALUE
_commit: 47144a1
_src_path: git+https://example.invalid/memsetup.git
ci: none
core_rules:
- Never commit secrets or credentials.
- Ask before you delete data or do anything that cannot be undone.
- Check your work before you call it done, and say what you did not check.
graphiti_url: ''
managed_files:
- .claude/.gitignore
- .claude/agents/memory-drafter.md
- .claude/agents/memory-verifier.md
- .claude/agents/summarize.md
- .claude/agents/synthesize.md
- .claude/commands/checkpoint.md
- .claude/commands/memory/config.md
- .claude/commands/memory/review.md
- .claude/commands/memory/save.md
- .claude/commands/memory/search.md
- .claude/commands/memory/status.md
- .claude/commands/prime-suggest.md
- .claude/commands/prime.md
- .claude/commands/recall.md
- .claude/commands/remember.md
- .claude/commands/summarize.md
- .claude/commands/synthesize.md
- .claude/commands/tag-core.md
- .claude/hooks/.gitattributes
- .claude/skills/checkpoint-timing/SKILL.md
- .claude/skills/memory-management/SKILL.md
- _memory/ARCHITECTURE.md
memory_mcp: false
memsetup: 1
profile: full
project_name: shop
settings:
  guardian:
    interval: 2
share_hooks: true
signal: '[✓ rules]'
team_rules:
- Count in cents.
validated: true
