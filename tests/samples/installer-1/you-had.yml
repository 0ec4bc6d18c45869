you_had:
  .claude/settings.json:
    entries:
      permissions.allow:
      - Bash(mem:*)
