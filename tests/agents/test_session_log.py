"""The log of sessions, through each pinned client."""

from memsetup.harness import Say

TASK = "Add an export command, but skip aliases."


def test_each_agent_hands_its_work_over(team, agent):
    team.git("switch", "-qc", "export")
    script = [agent.write(team / "cli.py", "pass\n"), Say("JSON is left.")]
    agent.run(team.root, TASK, script, attended=True)
    [entry] = team.mem_json("sessions")
    written = [path.name for path in team.root.glob("*.py")]  # Copilot refuses it unasked.
    assert (entry["asked"], entry["files"]) == ([TASK], written)
    assert (entry["last_reply"], team.errors()) == ("JSON is left.", "")
    assert f"- Task: {TASK}" in agent.run(team.root, "Go on").main[0].text
