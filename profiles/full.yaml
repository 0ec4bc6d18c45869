description: Also, a team memory that fills and recalls itself
features: [guardian, checkpoints, summaries, store, triage, automation]
