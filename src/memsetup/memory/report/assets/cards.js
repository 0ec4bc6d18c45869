// One record or document: a card that opens.

const ownerOf = (record) => (record.source ? `From ${record.source}` : record.private ? "Personal" : "Team");
// Another repo's record may have the id of one of ours.
const keyOf = (record) => (record.source ? `${record.source}:${record.id}` : record.id);
const ownerBadge = (record) => ownerOf(record) !== "Team" && element("span.badge", ownerOf(record));

// An id means a record of the same store, if that has one.
function recordCalled(id, source) {
  const named = report.records.filter((record) => record.id === id || keyOf(record) === id);
  return named.find((record) => record.source === source) ?? named[0];
}

function recordLink(id, source) {
  const record = id && recordCalled(id, source);
  if (!record) return id && element("code", id);
  return element("span.row", link("a", record.title, "record", { id: keyOf(record) }), ownerBadge(record));
}

// The only markup on the page that is not its own. The generator made it, with raw HTML off.
function renderedDocument(record) {
  const node = Object.assign(stored("div.document-text"), { innerHTML: record.html });
  for (const anchor of node.querySelectorAll("a")) {
    const target = anchor.getAttribute("href");
    const place = URL.parse(target, `memory:/${record.id}`);
    const linked = place?.protocol === "memory:" && report.records.find((each) => place.pathname === `/${encodeURI(each.id)}`);
    if (linked) anchor.href = addressOf("record", { id: linked.id });
    else if (/^https?:/.test(target)) Object.assign(anchor, { target: "_blank", rel: "noreferrer" });
    else anchor.replaceWith(...anchor.childNodes);
  }
  return node;
}

function evidenceOf({ quote, at }) {
  return element("div", stored("blockquote", quote), at && element("span.muted", day(at)));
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
  const facts = definitions([
    ["Superseded by", recordLink(record.superseded_by, record.source)],
    ["Possibly stale", lines(record.stale)],
    ["Moved", lines(record.moved)],
    ...contentPairs(record.content ?? {}),
    ["When", record.comes_up],
    ["Said", record.times_said && counted(record.times_said, "time")],
    ["From your words", record.evidence?.map(evidenceOf)],
    ["Overridden", record.overridden && counted(record.overridden, "time")],
    ["Retired because", record.retired_reason],
    ["Archived because", record.archived_reason],
    ["Supersedes", recordLink(record.supersedes, record.source)],
    ["Files", record.places?.map(place) ?? lines(record.related_files, "code")],
    ["Commands", lines(record.commands, "code")],
    ["Tags", record.tags && element("div.row", record.tags.map(tag))],
    ["Confidence", record.confidence],
    ["Origin", record.origin],
    ["Recalled", record.recalls && counted(record.recalls, "time")],
    ["Id", link("a", record.id, "record", { id: keyOf(record) })],
    ["Stored in", !record.is_document && record.file && element("code", record.file)],
    ["In git", record.in_git],
    ["History", !record.is_document && historyOf(record)],
  ]);
  return element("div.body", facts, record.html && renderedDocument(record));
}

// What ends at midnight has its last day before that.
function ending(seconds) {
  const lastDay = new Date(seconds * 1000 - 1).toISOString().slice(0, 10);
  return seconds * 1000 > Date.parse(report.made_at) && element("span", `Ends on ${lastDay}`);
}

function recordCard(record) {
  const badges = [
    record.state !== "active" && element("span.badge.ended", spelled(record.state)),
    record.remark && stored("span.badge", record.remark),
    ownerBadge(record),
    record.is_lesson && element("span.badge", "Lesson"),
    record.stopped && element("span.badge", `Stopped ${counted(record.stopped, "mistake")}`),
    record.stale && element("span.badge.warn", "Possibly stale"),
    record.unreviewed && element("span.badge.warn", "Unreviewed"),
    record.ends_at && ending(record.ends_at),
  ];
  const category = element(`span.key.${record.category}`, record.is_adr ? "ADR" : spelled(record.category));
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
  const record = recordCalled(id);
  const back = element("p", link("a", "All records", "records"));
  if (!record) return [note(`This page has no record called ${id}.`), back];
  return [Object.assign(recordCard(record), { open: true }), back];
}
