description: Also, work that survives exits and new sessions
features: [guardian, checkpoints, summaries]
