// The Checkpoints view: a timeline, newest first.

function checkpointCard(checkpoint) {
  const { label, task, time, branch, sha, sections } = checkpoint;
  const facts = [minute(time), branch && element("span.badge", branch), element("code", sha), personalBadge()];
  const summary = [stored("span.title", label), stored("span.gist", task), element("span.row.facts", facts)];
  return disclosure("details.card", summary, () => definitions([["Task", task], ...listedSections(sections)]));
}

function checkpointsView() {
  if (!report.personal) return [personalNote("your checkpoints, which are personal")];
  if (!report.features.includes("checkpoints")) {
    return [note("This set-up keeps no checkpoints. ", element("code", "memsetup profiles"), " shows the profiles that do.")];
  }
  if (!report.checkpoints.length) {
    return [note("No checkpoints yet. In Claude Code, type ", element("code", slashCommand("checkpoint")), " to save one.")];
  }
  return [pagedList("ol.cards.timeline", report.checkpoints, checkpointCard)];
}
