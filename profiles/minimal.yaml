description: Rules that survive long sessions and compaction
features: [guardian]
