- id: memsetup-check
  name: memsetup check
  description: Find faults in the repository's Claude Code set-up.
  entry: memsetup check
  language: python
  # Deleting or renaming any file can break a hook or an import, so no filter would be safe.
  always_run: true
  pass_filenames: false
