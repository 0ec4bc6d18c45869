// The Records and Needs review views.

const REVIEW_REASONS = [
  ["missing", "Possibly stale", "A related file is gone. Correct the record, or retire it."],
  ["expired", "Expired", "Past its end date, so no longer recalled."],
  ["unreviewed", "Unreviewed", "Saved automatically. /memory:review keeps or drops it."],
];

const collator = new Intl.Collator();
const ORDERS = {
  updated: () => 0, // As they come.
  created: (a, b) => Date.parse(a.created_at) - Date.parse(b.created_at),
  title: (a, b) => collator.compare(a.title, b.title),
  recalls: (a, b) => (b.recalls ?? 0) - (a.recalls ?? 0),
};

const ownerOf = (record) =>
  record.source ? `From ${record.source}` : record.private ? "Personal" : "Team";
const needsReview = (record) => REVIEW_REASONS.some(([flag]) => record[flag]);

// Only accents go: the marks of other scripts are part of their letters.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function textsOf(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsOf) : [];
}

function searchText(record) {
  const { id, title, tags, content, related_files } = record;
  return (record.searchText ??= folded(textsOf([id, title, tags, content, related_files]).join("\n")));
}

function contentValue(value, name) {
  if (value === null || value.length === 0) return null;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return stored("div", value);
  if (!Array.isArray(value)) return definitions(contentPairs(value));
  return element(name === "steps" ? "ol" : "ul", value.map((item) => element("li", contentValue(item))));
}

const contentPairs = (content) =>
  Object.entries(content).map(([name, value]) => [spelled(name), contentValue(value, name)]);

function historyOf(record) {
  const entries = (record.changes ?? []).map((change) =>
    element(
      "li",
      day(change.date),
      element(
        "div",
        stored("div", change.summary),
        change.field && element("code", change.field),
        change.old_value && stored("del", change.old_value),
        change.new_value && stored("ins", change.new_value),
      ),
    ),
  );
  return element("ol.history", entries.reverse(), element("li", day(record.created_at), "Created"));
}

function recordBody(record) {
  const finder = (text) => text && button("button.link", text, () => searchFor(text));
  const file = (path) =>
    element("div", element("code", path), record.missing?.includes(path) && element("span.badge.warn", "gone"));
  return definitions([
    ...contentPairs(record.content),
    ["Retired because", record.retired_reason],
    ["Archived because", record.archived_reason],
    ["Supersedes", finder(record.supersedes)],
    ["Superseded by", finder(record.superseded_by)],
    ["Files", record.related_files?.map(file)],
    ["Tags", element("div.row", record.tags.map(finder))],
    ["Confidence", record.confidence],
    ["Origin", record.origin],
    ["Recalled", record.recalls && counted(record.recalls, "time")],
    ["Id", element("code", record.id)],
    ["History", historyOf(record)],
  ]);
}

function recordCard(record) {
  const badges = [
    record.status !== "active" && element("span.badge", spelled(record.status)),
    ownerOf(record) !== "Team" && element("span.badge", ownerOf(record)),
    ...REVIEW_REASONS.map(([flag, title]) => record[flag] && element("span.badge.warn", title)),
  ];
  const category = element(`span.key.${record.category}`, spelled(record.category));
  const summary = [
    stored("span.title", record.title),
    stored("span.gist", record.gist),
    element("span.row.facts", category, day(record.updated_at), badges),
  ];
  return disclosure("details.card", summary, () => recordBody(record));
}

function showResults() {
  const [query, category, status, owner, order] = ["query", "category", "status", "owner", "order"].map(
    (id) => byId(id).value,
  );
  const words = folded(query).split(/\s+/).filter(Boolean);
  const matches = report.records.filter((r) => words.every((word) => searchText(r).includes(word)));
  const shown = matches
    .filter((r) => !category || r.category === category)
    .filter((r) => !status || r.status === status)
    .filter((r) => !owner || ownerOf(r) === owner)
    .sort(ORDERS[order]);
  const hidden = matches.length - shown.length;
  byId("tally").textContent = counted(shown.length, "record");
  byId("widen").textContent = `Show ${number(hidden)} that the filters hide`;
  byId("widen").hidden = !hidden;
  const nothing = report.records.length ? "No record matches." : "No records yet. /remember saves one.";
  byId("results").replaceChildren(shown.length ? pagedList("ul.cards", shown, recordCard) : note(nothing));
}

// Across every category, status and owner.
function searchFor(text) {
  for (const id of ["category", "status", "owner"]) byId(id).value = "";
  byId("query").value = text;
  showResults();
  focusSearch();
}

function setUpRecords() {
  const distinct = (of) => [...new Set(report.records.map(of))].sort();
  byId("category").append(...distinct((r) => r.category).map((name) => new Option(spelled(name), name)));
  byId("owner").append(...distinct(ownerOf).map((name) => new Option(name, name)));
  if (report.personal) byId("order").append(new Option("Most recalled", "recalls"));
  else byId("owner").parentElement.hidden = true;
  byId("filters").oninput = showResults;
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("widen").onclick = () => searchFor(byId("query").value);
  showResults();
}

function reviewView() {
  const group = (title, advice, items, render) =>
    items.length
      ? [element("h2", `${title} (${number(items.length)})`), element("p.muted", advice), pagedList("ul.cards", items, render)]
      : [];
  const groups = [
    ...group("Unreadable", "Not found or recalled until it is mended.", report.problems, (problem) =>
      element("p.card.problem", problem),
    ),
    ...REVIEW_REASONS.flatMap(([flag, title, advice]) =>
      group(title, advice, report.records.filter((record) => record[flag]), recordCard),
    ),
  ];
  return groups.length ? groups : [note("Nothing needs a review.")];
}
