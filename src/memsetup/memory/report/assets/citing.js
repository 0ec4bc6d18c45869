// Which memories `mem search --file` gives for a path. It follows the runtime's search/paths.py and
// search/ties.py step by step, and a test compares the two.

const MOST_ALTERNATIVES = 64;

const isBelow = (path, folder) => !folder || path.startsWith(`${folder}/`);
const tidyPath = (path) => path.trim().split(/[\\/]/).filter((part) => !["", ".", ".."].includes(part)).join("/");
const normalPath = (path) => tidyPath(path).normalize("NFC").toUpperCase().toLowerCase().replaceAll("ς", "σ");
const moduleName = (name) => name.split(".")[0].replace(/[_-]/g, "").toLowerCase();

// The positions that can be reached after one more step of a pattern. No pattern can make this slow.
function stepped(reached, items, isWildcard, fits) {
  if (isWildcard && reached.length) return Array.from({ length: items.length + 1 - reached[0] }, (_, n) => reached[0] + n);
  return reached.filter((n) => n < items.length && fits(items[n])).map((n) => n + 1);
}

function fitsName(pattern, name) {
  const letters = [...name];
  const step = (reached, sign) => stepped(reached, letters, sign === "*", (letter) => sign === "?" || sign === letter);
  return [...pattern].reduce(step, [0]).includes(letters.length);
}

function alternativesOf(glob) {
  const [start, ...groups] = glob.split("{");
  return groups.reduce((patterns, group) => {
    const [choices, ...rest] = group.split("}");
    const longer = patterns.flatMap((done) => choices.split(",").map((choice) => done + choice + rest.join("}")));
    return longer.slice(0, MOST_ALTERNATIVES);
  }, [start]);
}

function matchesGlob(glob, path, isFolder) {
  const parts = path.split("/");
  return alternativesOf(glob.includes("/") ? glob : `**/${glob}`).some((pattern) => {
    let reached = [0];
    for (const piece of pattern.split("/")) {
      if (isFolder && reached.includes(parts.length)) return true;
      reached = stepped(reached, parts, piece === "**", (name) => fitsName(piece, name));
    }
    return reached.includes(parts.length) || (reached.length && !pattern.endsWith("/*"));
  });
}

// By the kind of pointer: whether its target means the path.
const MEANS = {
  path: (target, path, isFolder) => target === path || isBelow(path, target) || (isFolder && isBelow(target, path)),
  glob: matchesGlob,
  text: (target, path, isFolder) =>
    `/${path}`.endsWith(`/${target}`) ||
    target === `/${path}` ||
    (path.includes("/") && target.endsWith(`/${path}`)) ||
    (isFolder && isBelow(target, path)),
  module: (target, path) => moduleName(target) === moduleName(path.split("/").pop()),
};

// A file that has moved is also known by the path that memories still cite.
function memoriesAbout(typed) {
  const path = tidyPath(typed);
  const isFolder = /[\\/]\s*$/.test(typed) || report.folders.includes(path);
  const moves = Object.entries(report.moves).filter(([, now]) => now === path || isBelow(path, now));
  const paths = [path, ...moves.map(([old, now]) => old + path.slice(now.length))].map(normalPath);
  const means = ([kind, target]) => paths.some((each) => MEANS[kind](target, each, isFolder));
  return report.records.filter((record) => record.pointers?.some(means));
}
