"""A session as the hooks see it."""

import re

from drafts import line, said, tool_call


class Session:
    def __init__(self, repo, name, **options):
        self.repo = repo
        self.path = repo.write(repo.root.parent / f"home/.claude/projects/shop/{name}.jsonl", "")
        self.options = {"session_id": name, "transcript_path": str(self.path), **options}
        self.told = repo.hook("SessionStart", **self.options).context

    def append(self, text):
        with self.path.open("a") as file:
            file.write(text)

    def turn(self, prompt, reply="Done.", edits=(), commit="", **options):
        self.append(line("user", prompt, cwd=str(self.repo.root)))
        for path in edits:
            self.append(tool_call("Edit", {"file_path": str(self.repo.write(path, prompt))}))
        if commit:
            self.repo.commit(commit)
            self.append(tool_call("Bash", {"command": "git commit"}))
        self.stop(reply, **options)
        self.append(said(reply))  # A stop may come before the reply is in the file.
        return self

    def stop(self, reply, **options):
        self.repo.stop(reply, background=True, **self.options, **options)

    def end(self):
        self.repo.hook("SessionEnd", **self.options)


def handover(repo, **options):
    """What a new session is told of the last one."""
    context = repo.hook("SessionStart", session_id="next", **options).context
    return "".join(re.findall("(?s)Working State: where the last.*?</stored-memory>", context))
