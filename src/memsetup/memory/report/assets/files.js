// The Files view: what the team knows about each folder and file, and what has gone stale there.

// A glob stays whole from its first wildcard on, as one entry of the folder that it starts in.
function entryOf(place, folder) {
  const rest = folder ? place.slice(folder.length + 1) : place;
  const [first] = rest.split("/");
  return /[*?]/.test(first) ? rest : first;
}

function entriesOf(folder, records) {
  const entries = new Map();
  for (const record of records) {
    for (const place of record.places.filter((each) => isBelow(each, folder))) {
      const name = entryOf(place, folder);
      const path = folder ? `${folder}/${name}` : name;
      if (!entries.has(name)) entries.set(name, { name, path, records: new Set() });
      const entry = entries.get(name);
      entry.records.add(record);
      entry.isFolder ||= place !== path;
      entry.isGone ||= record.gone?.includes(path);
    }
  }
  return [...entries.values()].sort((a, b) => b.isFolder - a.isFolder || collator.compare(a.name, b.name));
}

function entryRow({ name, path, records, isFolder, isGone }) {
  const stale = [...records].filter((record) => record.stale).length;
  const personal = [...records].filter((record) => record.private).length;
  return element(
    "div.card.row.entry",
    link("a.path", name + (isFolder ? "/" : ""), "files", { path }),
    isGone && element("span.badge.warn", "gone"),
    stale && element("span.badge.warn", `${number(stale)} possibly stale`),
    personal && element("span.badge", `${number(personal)} personal`),
    element("span.muted", `${number(records.size)} ${records.size === 1 ? "memory" : "memories"}`),
  );
}

function trailOf(path) {
  const names = path ? path.split("/") : [];
  const steps = names.flatMap((name, index) => [" / ", link("a", name, "files", { path: names.slice(0, index + 1).join("/") })]);
  return element("p.trail", link("a", report.project, "files"), steps);
}

function filesView({ path: typed = "" }) {
  if (byId("path").value !== typed) byId("path").value = typed;
  const path = tidyPath(typed);
  const placed = report.records.filter((record) => record.places && record.state === "active");
  if (!placed.length && !path) return [note("No memory names a file yet. A record does so in its text, or in related_files.")];
  const found = path ? memoriesAbout(typed) : placed.filter((record) => record.stale);
  const namesIt = (record) => record.places?.some((place) => isBelow(`${normalPath(place)}/`, normalPath(path)));
  const current = found.filter((record) => !record.stale);
  const entries = entriesOf(path, placed);
  const group = (title, records) => (records.length ? [element("h2", `${title} (${number(records.length)})`), recordList(records)] : []);
  return [
    trailOf(path),
    entries.length && pagedList("ul.cards", entries, entryRow),
    ...group("Possibly stale here", found.filter((record) => record.stale)),
    ...group("Known here", current.filter(namesIt)),
    ...group("Also applies, from a folder above, a pattern or a name", current.filter((record) => !namesIt(record))),
    path && !found.length && note(`No memory applies to ${path}.`),
  ].filter(Boolean);
}

// A path is one step, however many keys it takes.
function setUpFiles() {
  let typedInto = null;
  byId("place").onsubmit = (event) => event.preventDefault();
  byId("path").oninput = ({ target }) => {
    noteStep({ path: target.value, open: "" }, typedInto === location.hash);
    typedInto = location.hash;
    showView();
  };
}
