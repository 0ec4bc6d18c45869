_min_copier_version: "9.19.1"
_subdirectory: template

# Frozen: an update also runs these strings against the old template. Change exclude.jinja instead.
_exclude: [__pycache__, "*.py[co]", "{% include 'jinja/exclude.jinja' %}"]

_external_data:
  answers: "{{ _copier_conf.answers_file }}"
  .claude/settings.local.json: .claude/settings.local.json
  .claude/settings.json: .claude/settings.json
  .mcp.json: .mcp.json
  .github/mcp.json: .github/mcp.json
  .codex/hooks.json: .codex/hooks.json
  .gemini/settings.json: .gemini/settings.json

_message_after_copy: |
  Done. Commit the new files, then start Claude Code here.
  `sh .claude/hooks/mem core` prints the rules that it gets with each prompt.

# What there is to choose from, and what the destination holds

catalog:
  type: yaml
  when: false
  default: "{% include 'features.yaml' %}"

generator:
  help: What the memsetup command knows and a template cannot find out
  type: json
  when: false
  default: {}

found:
  help: The template's files, and those of them that the destination already has
  type: json
  when: false
  default: "{% include 'jinja/found.jinja' %}"

first_rules:
  help: The file that gets the first CORE rules, unless the destination has its own
  type: str
  when: false
  default: "{% include 'jinja/first_rules.jinja' %}"

recorded:
  help: The destination's earlier answers
  type: json
  when: false
  default: "{{ ((found.answers and _external_data.answers) or {}) | to_json }}"

memsetup:
  help: Marks the answers file as ours, and gives the version of its format
  type: int
  ask: false
  default: 1
  validator: >-
    {% if recorded and 'memsetup' not in recorded %}
    {{ _copier_conf.answers_file }} belongs to another template.
    Add `-a .copier-answers.memsetup.yml` to this command and to each update.
    {% endif %}

# The questions

profile:
  help: How much memory do you want?
  type: str
  choices: "{% include 'jinja/profile_choices.jinja' %}"
  default: minimal

features:
  help: Which features? (What they need is added.)
  type: str
  multiselect: true
  when: "{{ profile == 'custom' }}"
  choices: |
    {% for name, feature in catalog.features.items() if 'help' in feature %}
    "{{ name }}: {{ feature.help }}": {{ name }}
    {% endfor %}
  default: [guardian]
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('features', features) }}"

chosen:
  help: The profile's content
  type: yaml
  when: false
  default: |
    {% if profile == 'custom' %}features: {{ features | to_json }}
    {% else %}{% include 'profiles/' ~ profile ~ '.yaml' %}{% endif %}

enabled:
  help: The chosen features, and all that they need
  type: json
  when: false
  default: "{% include 'jinja/enabled.jinja' %}"

# Not a multiselect, which would refuse `-d agents=codex,gemini`.
agents:
  help: Which other agents does the team use? Any of codex, gemini, copilot, opencode, or none
  type: yaml
  default: ""
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('agents', agents) }}"

clients:
  help: The agents of the answer and of the profile
  type: json
  when: false
  default: "{% include 'jinja/agents/chosen.jinja' %}"

more_questions:
  help: Answer more questions? (Name, first rules, signal, sharing, servers, CI)
  type: bool
  secret: true # So that it is not recorded.
  default: false

project_name:
  help: The project's name
  type: str
  ask: "{{ more_questions }}"
  default: "{{ _folder_name }}"
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('project_name', project_name) }}"

core_rules:
  help: "The first rules, as a YAML list. You can edit them later, in {{ first_rules }}"
  type: yaml
  multiline: true
  ask: "{{ more_questions and first_rules != '' }}"
  default:
    - Never commit secrets or credentials.
    - Ask before you delete data or do anything that cannot be undone.
    - Check your work before you call it done, and say what you did not check.
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('core_rules', core_rules) }}"

signal:
  help: Claude ends each response with this, to show that it still has the rules (empty for none)
  type: str
  ask: "{{ more_questions and 'guardian' in enabled }}"
  default: "[✓ rules]"
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('signal', signal) }}"

team_rules:
  help: CORE rules that follow each update, added to the profile's
  type: yaml
  ask: false
  default: []
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('team_rules', team_rules) }}"

settings:
  help: Settings that follow each update, added to the profile's
  type: yaml
  ask: false
  default: {}
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('settings', settings) }}"

share_hooks:
  help: Put the hooks in .claude/settings.json too, so that every clone has them?
  type: bool
  ask: "{{ more_questions }}"
  default: true

memory_mcp:
  help: Register the Memory MCP server on the checkpoint graph? (It needs npx.)
  type: bool
  ask: "{{ more_questions and 'checkpoints' in enabled }}"
  default: false

graphiti_url:
  help: The URL of your Graphiti MCP server (empty for none)
  type: str
  ask: "{{ more_questions and 'automation' in enabled }}"
  default: ""
  validator: "{% import 'jinja/answers.jinja' as check with context %}{{ check.if_new('graphiti_url', graphiti_url) }}"

ci:
  help: Add a CI job that runs `memsetup check`?
  type: str
  ask: "{{ more_questions }}"
  choices: [none, github, gitlab]
  default: none

# Book-keeping

agent_files:
  help: The other agents' files, which one file of the template yields
  type: json
  when: false
  default: "{% import 'jinja/paths.jinja' as paths with context %}{{ paths.for_agents | to_json }}"

managed_files:
  help: The files that are ours. A user's file that has the name of one of ours is not among them
  type: json
  ask: false
  default: "{% include 'jinja/managed.jinja' %}"
  # Copier computes the default again only if the recorded value is rejected.
  validator: >-
    {% set current %}{% include 'jinja/managed.jinja' %}{% endset %}
    {% if found.answers and managed_files != current | from_json %}is not yours to set{% endif %}

validated:
  help: Refuses, before any write, what cannot be done safely
  type: bool
  ask: false
  default: true
  validator: "{% include 'jinja/refusals.jinja' %}"
