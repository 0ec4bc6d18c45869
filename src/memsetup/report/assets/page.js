// The frame: the heading, the theme, and which view is shown.

const report = JSON.parse(byId("data").textContent);
const tabs = [...document.querySelectorAll("nav a")];
const viewOf = (tab) => byId(`${tab.hash.slice(1)}-view`);

function showView() {
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-current", tab === current ? "page" : "false");
    viewOf(tab).hidden = tab !== current;
  }
}

function focusSearch() {
  location.hash = "#records";
  showView();
  byId("query").focus();
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  function use(isDark) {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
    byId("theme").onclick = () => use(!isDark);
  }
  system.onchange = () => use(system.matches);
  use(system.matches);
}

function setUpHeading() {
  document.title = byId("project").textContent = `${report.project}: memory`;
  const scope = report.personal
    ? element("span.badge.warn", "Includes personal data")
    : element("span.badge", "The team's records only");
  byId("about").append(element("span", `Made on ${report.made_at.slice(0, 10)}`), scope);
  const due = report.records.filter(needsReview).length + report.problems.length;
  [report.records.length, due, report.checkpoints.length].forEach((count, index) => {
    if (count) tabs[index].append(element("span.count", number(count)));
  });
}

setUpTheme();
setUpHeading();
setUpRecords();
byId("review-view").append(...reviewView());
byId("checkpoints-view").append(...checkpointsView());
byId("activity-view").append(...activityView());
showView();
addEventListener("hashchange", showView);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("query") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    focusSearch();
  }
});
