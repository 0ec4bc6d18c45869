// The Needs review view: what `mem review` lists, and the files that could not be read.

// Retired records are listed so that they can be brought back. They ask for no work.
const reviewCount = () => report.review.filter((item) => item.kind !== "retired").length + report.problems.length;

function copyable(command) {
  const code = element("code", command);
  const copy = button("button.copy", "Copy", async () => {
    getSelection().selectAllChildren(code);
    const done = await navigator.clipboard?.writeText(command).then(() => true, () => false);
    copy.textContent = done ? "Copied" : "Selected";
  });
  return element("div.command", code, copy);
}

function reviewCard(item) {
  const others = item.others.map((id) => recordLink(id));
  const facts = [element("code.file", item.file), item.private && personalBadge(), item.ends_at && ending(Date.parse(item.ends_at) / 1000)];
  return element(
    "div.card.finding",
    link("a.title", item.title, "record", { id: item.id }),
    stored("div.reason", item.reason),
    element("div.row.facts", facts),
    others.length && element("div.row.facts", "Compare with", others),
    copyable(item.command.replace(/^mem/, report.mem)),
  );
}

function reviewView({ kind: wanted }) {
  const unreadable = (problem) => element("p.card.finding", problem, ". It is not recalled until it is mended.");
  const groups = [
    ["unreadable", "Cannot be read", report.problems, unreadable],
    ...Object.entries(report.review_kinds).map(([kind, title]) => [kind, title, report.review.filter((item) => item.kind === kind), reviewCard]),
  ].filter(([, , items]) => items.length);
  if (!groups.length) return [note(report.caveat ? "Nothing was found, but not everything could be checked." : "Nothing needs a review.")];
  const summary = element(
    "div.card.overview",
    element("p", `${counted(reviewCount(), "finding")} to review. Run the commands in a terminal at the project's root.`),
    element(
      "div.row",
      groups.map(([kind, title, items]) => link("a", `${title}: ${number(items.length)}`, "review", { kind })),
      wanted && link("a", "Show all", "review"),
    ),
  );
  const shown = groups.filter(([kind]) => !wanted || kind === wanted);
  return [summary, ...shown.flatMap(([, title, items, render]) => [element("h2", `${title} (${number(items.length)})`), pagedList("ul.cards", items, render)])];
}
