// The frame: the heading, the theme, and which view is shown.

const report = JSON.parse(byId("data").textContent);
const VIEWS = new Map([
  ["records", recordsView],
  ["record", recordView],
  ["files", filesView],
  ["review", reviewView],
  ["checkpoints", checkpointsView],
  ["sessions", sessionsView],
  ["activity", activityView],
]);
const THEME_KEY = "memsetup-theme";
const tabOf = (view) => document.querySelector(`nav a[data-view="${view === "record" ? "records" : view}"]`);
const slashCommand = (name) => `/${report.mem.includes("PLUGIN") ? "memsetup:" : ""}${name}`;

function showView() {
  const address = currentAddress();
  const view = VIEWS.has(address.view) ? address.view : "records";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab === tabOf(view) ? "page" : "false");
  }
  // A look at another view does not lose the search.
  if (view === "records") tabOf(view).href = addressOf(view, address.values);
  byId("search").hidden = view !== "records";
  byId("place").hidden = view !== "files";
  byId("view").replaceChildren(...VIEWS.get(view)(address.values));
}

function followAddress() {
  showView();
  const card = byId("view").querySelector("details.card[open]");
  // Its body is drawn a moment later, and until then the page may be too short to scroll.
  card?.addEventListener("toggle", () => card.scrollIntoView(), { once: true });
}

// A browser may forbid storage. The choice then lasts until the page is closed.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systems = () => (system.matches ? "dark" : "light");
  function use(theme) {
    const other = theme === "dark" ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    byId("theme").textContent = `${spelled(other)} theme`;
    byId("theme").onclick = () => {
      // Choosing what the system has goes back to following it.
      withStorage((storage) => storage.setItem(THEME_KEY, other === systems() ? "" : other));
      use(other);
    };
  }
  system.onchange = () => use(withStorage((storage) => storage.getItem(THEME_KEY)) || systems());
  system.onchange();
}

function setUpHeading() {
  document.title = byId("project").textContent = `${report.project}: memory`;
  const scope = report.personal
    ? element("span.badge.warn", "Includes personal data")
    : element("span.badge", "The team's records only");
  byId("about").append(element("span", `Made on ${report.made_at.slice(0, 10)}`), scope);
  Object.assign(byId("caveat"), { textContent: `Stale marks may be incomplete: ${report.caveat}`, hidden: !report.caveat });
  const counts = { records: report.records.length, review: reviewCount(), checkpoints: report.checkpoints.length, sessions: report.sessions.length };
  for (const [view, count] of Object.entries(counts)) {
    if (count) tabOf(view).append(element("span.count", number(count)));
  }
}

setUpTheme();
setUpHeading();
setUpRecords();
setUpFiles();
followAddress();
addEventListener("popstate", followAddress);
addEventListener("pageshow", (event) => event.persisted && showView());
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target.tagName !== "INPUT" && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (byId("search").hidden) location.hash = tabOf("records").hash;
    showView();
    byId("query").focus();
  }
});
