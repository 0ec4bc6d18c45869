"""What every feature stands on: the project, its settings, files, session state and journal."""
