// The Sessions view: what each of this person's sessions was asked, did and left.

function sessionCard({ heading, client, time, branch, outcome, sections }) {
  const facts = [minute(time), client, branch && element("span.badge", branch), personalBadge()];
  const summary = [stored("span.title", heading), stored("span.gist", outcome), element("span.row.facts", facts)];
  return disclosure("details.card", summary, () => definitions([["Outcome", outcome], ...listedSections(sections)]));
}

function sessionsView() {
  if (!report.personal) return [personalNote("the log of your sessions, which is personal")];
  if (!report.sessions.length) return [note("No session has been logged yet.")];
  return [pagedList("ol.cards.timeline", report.sessions, sessionCard)];
}
