// One record or document: a card that opens.

const ownerOf = (record) => (record.source ? `From ${record.source}` : record.private ? "Personal" : "Team");
// Another repo's record may have the id of one of ours.
const keyOf = (record) => (record.source ? `${record.source}:${record.id}` : record.id);
const recordLink = (id, text = id) => id && link("a", text, "record", { id });

function contentValue(value, name) {
  if (value === null || value.length === 0) return null;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return stored(name === "text" ? "div.document-text" : "div", value);
  if (!Array.isArray(value)) return definitions(contentPairs(value));
  return element(name === "steps" ? "ol" : "ul", value.map((item) => element("li", contentValue(item))));
}

const contentPairs = (content) =>
  Object.entries(content).map(([name, value]) => [spelled(name), contentValue(value, name)]);

function historyOf(record) {
  const difference = ({ name, removed, added }) => [
    element("div.muted", spelled(name), !removed.length && !added.length && " changed"),
    ...removed.map((text) => stored("del", text)),
    ...added.map((text) => stored("ins", text)),
  ];
  const entries = (record.history ?? []).map(({ date, summary, fields }) =>
    element("li", day(date), element("div", stored("div", summary), fields.flatMap(difference))),
  );
  return element("ol.history", entries.reverse(), element("li", day(record.created_at), "Created"));
}

function recordBody(record) {
  const lines = (texts, kind = "div") => texts?.map((text) => element("div", stored(kind, text)));
  const place = (path) =>
    element("div", link("a.path", path, "files", { path }), record.gone?.includes(path) && element("span.badge.warn", "gone"));
  const tag = (text) => link("a", text, "records", { query: text, status: "all" });
  return definitions([
    ["Possibly stale", lines(record.stale)],
    ["Moved", lines(record.moved)],
    ...contentPairs(record.content),
    ["Retired because", record.retired_reason],
    ["Archived because", record.archived_reason],
    ["Supersedes", recordLink(record.supersedes)],
    ["Superseded by", recordLink(record.superseded_by)],
    ["Files", record.places?.map(place) ?? lines(record.related_files, "code")],
    ["Commands", lines(record.commands, "code")],
    ["Tags", record.tags && element("div.row", record.tags.map(tag))],
    ["Confidence", record.confidence],
    ["Origin", record.origin],
    ["Recalled", record.recalls && counted(record.recalls, "time")],
    ["Id", recordLink(keyOf(record), record.id)],
    ["Stored in", !record.is_document && record.file && element("code", record.file)],
    ["In git", record.in_git],
    ["History", !record.is_document && historyOf(record)],
  ]);
}

function ending(seconds) {
  const date = new Date(seconds * 1000);
  return date > new Date(report.made_at) && element("span", `Ends on ${date.toISOString().slice(0, 10)}`);
}

function recordCard(record) {
  const badges = [
    record.state !== "active" && element("span.badge.ended", spelled(record.state)),
    ownerOf(record) !== "Team" && element("span.badge", ownerOf(record)),
    record.stale && element("span.badge.warn", "Possibly stale"),
    record.unreviewed && element("span.badge.warn", "Unreviewed"),
    record.ends_at && ending(record.ends_at),
  ];
  const category = element(`span.key.${record.category}`, spelled(record.category));
  const summary = [
    stored("span.title", record.title),
    stored("span.gist", record.gist),
    element("span.row.facts", category, day(record.updated_at), badges),
  ];
  const card = disclosure("details.card", summary, () => recordBody(record));
  const isInAddress = () => currentAddress().values.open === keyOf(record);
  card.open = isInAddress();
  card.firstChild.onclick = () => {
    if (!card.open || isInAddress()) noteStep({ open: card.open ? "" : keyOf(record) });
  };
  return card;
}

// The card that the address opens is drawn, however far down it is.
function recordList(records) {
  const { open } = currentAddress().values;
  return pagedList("ul.cards", records, recordCard, records.findIndex((record) => keyOf(record) === open));
}

function recordView({ id }) {
  const record = report.records.find((each) => keyOf(each) === id);
  const back = element("p", link("a", "All records", "records"));
  if (!record) return [note(`This page has no record called ${id}.`), back];
  return [Object.assign(recordCard(record), { open: true }), back];
}
