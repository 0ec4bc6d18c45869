// The Activity view: stacked bars, each plot with its numbers as a table.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const colourOf = (name) => name.replaceAll(" ", "_");

// Even, so that the middle line is a whole number too.
function axisTop(highest) {
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(highest / 2)), 0);
  return Math.ceil(highest / step) * step;
}

function plotBar({ label, counts }, series, top) {
  const parts = counts.map((count, index) => {
    const part = element(`span.${colourOf(series[index])}`);
    part.style.height = `${(100 * count) / top}%`;
    return count && part;
  });
  const lines = counts.map((count, index) => count && `${spelled(series[index])}: ${number(count)}`);
  return Object.assign(element("div.bar", parts), { title: [label, ...lines].filter(Boolean).join("\n") });
}

function plotTable({ unit, series, bars }) {
  const row = (tag, cells) => element("tr", cells.map((cell) => element(tag, cell)));
  const rows = bars.filter((bar) => sum(bar.counts)).map((bar) => row("td", [bar.label, ...bar.counts.map(number)]));
  const table = element("table", row("th", [unit, ...series].map(spelled)), rows);
  return Object.assign(element("div.scrolling", table), { tabIndex: 0 });
}

function plotFigure(plot) {
  const { title, unit, series, bars } = plot;
  const totals = series.map((_, index) => sum(bars.map((bar) => bar.counts[index])));
  const caption = element("figcaption", element("h2", title), element("p.muted", `${plot.note}, per ${unit}`));
  if (!sum(totals)) return element("figure.card", caption, element("p", "None yet."));
  const top = axisTop(Math.max(...bars.map((bar) => sum(bar.counts))));
  const ticks = (kind, labels) => element(kind, labels.map((label) => element("span", label)));
  const chart = element(
    "div.chart",
    ticks("div.counts", [top, top / 2, 0].map(number)),
    element("div.bars", bars.map((bar) => plotBar(bar, series, top))),
    ticks("div.dates", [bars[0].label, bars.at(-1).label]),
  );
  chart.setAttribute("role", "img");
  chart.setAttribute("aria-label", `${title}: ${number(sum(totals))} since ${bars[0].label}`);
  const keys = series.map(
    (name, index) => totals[index] && element(`span.key.${colourOf(name)}`, `${spelled(name)} ${number(totals[index])}`),
  );
  const table = disclosure("details", "Show the numbers", () => plotTable(plot));
  return element("figure.card", caption, chart, element("div.row.facts", keys), table);
}

function activityView() {
  const more = report.personal ? [] : [personalNote("plots of your own captures and recalls")];
  return [...report.plots.map(plotFigure), ...more];
}
