// The Files view: what the team knows about each folder and file, and what has gone stale there.

const isBelow = (path, folder) => !folder || path.startsWith(`${folder}/`);

function matchesGlob(glob, path) {
  const parts = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const pattern = glob.replace(/\*\*\/?|[*?]|[^\w/]/g, (part) => parts[part] ?? `\\${part}`);
  return /[*?]/.test(glob) && new RegExp(`^${pattern}$`).test(path);
}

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
  return element(
    "div.card.row.entry",
    link("a.path", name + (isFolder ? "/" : ""), "files", { path }),
    isGone && element("span.badge.warn", "gone"),
    stale && element("span.badge.warn", `${number(stale)} possibly stale`),
    element("span.muted", `${number(records.size)} ${records.size === 1 ? "memory" : "memories"}`),
  );
}

function trailOf(path) {
  const names = path ? path.split("/") : [];
  const steps = names.flatMap((name, index) => [" / ", link("a", name, "files", { path: names.slice(0, index + 1).join("/") })]);
  return element("p.trail", link("a", report.project, "files"), steps);
}

function filesView({ path = "" }) {
  const records = report.records.filter((record) => record.places && record.state === "active");
  if (!records.length) return [note("No memory names a file yet. A record does so in its text, or in related_files.")];
  const citing = (test) => records.filter((record) => record.places.some(test)).sort((a, b) => !a.stale - !b.stale);
  const here = citing((place) => place === path || isBelow(place, path));
  const above = citing((place) => isBelow(path, place) || matchesGlob(place, path)).filter((record) => !here.includes(record));
  const entries = entriesOf(path, records);
  const group = (title, found) => (found.length ? [element("h2", `${title} (${number(found.length)})`), recordList(found)] : []);
  return [
    trailOf(path),
    entries.length && pagedList("ul.cards", entries, entryRow),
    ...group("Possibly stale here", here.filter((record) => record.stale)),
    ...group("Known here", path ? here.filter((record) => !record.stale) : []),
    ...group("Also applies, from a folder above or a pattern", path ? above : []),
    !here.length && !above.length && note(`No memory names ${path}.`),
  ].filter(Boolean);
}
