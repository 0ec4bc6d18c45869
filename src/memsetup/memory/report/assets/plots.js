// The Activity view: stacked bars, each plot with its numbers as a table.

const MOST_DATES = 8;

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

// On a phone each row becomes a block, whose cells are named by their labels.
function plotTable({ unit, series, bars }) {
  const used = series.map((_, index) => index).filter((index) => bars.some((bar) => bar.counts[index]));
  function cell(bar, index) {
    const node = element(bar.counts[index] ? "td" : "td.zero", number(bar.counts[index]));
    node.dataset.label = spelled(series[index]);
    return node;
  }
  const heads = [unit, ...used.map((index) => series[index])].map((name) => element("th", spelled(name)));
  const row = (bar) => element("tr", element("td", bar.label), used.map((index) => cell(bar, index)));
  return element("table", element("tr.heads", heads), bars.filter((bar) => sum(bar.counts)).map(row));
}

// A date under every few bars, counted back from today's. A phone has room for every other one.
function plotDates(bars) {
  const step = Math.ceil(bars.length / MOST_DATES);
  const slots = bars.map(({ label }, index) => {
    const place = (bars.length - 1 - index) / step;
    const short = label.length === 10 ? label.slice(5) : label;
    return element("span", Number.isInteger(place) && element(place % 2 ? "time.minor" : "time", short));
  });
  return element("div.dates", slots);
}

function plotFigure(plot) {
  const { title, unit, series, bars } = plot;
  const totals = series.map((_, index) => sum(bars.map((bar) => bar.counts[index])));
  const caption = element("figcaption", element("h2", title), element("p.muted.row", `${plot.note}, per ${unit} since ${bars[0].label}`, plot.personal && personalBadge()));
  if (!sum(totals)) return element("figure.card", caption, element("p", "None yet."));
  const top = axisTop(Math.max(...bars.map((bar) => sum(bar.counts))));
  const ticks = (kind, labels) => element(kind, labels.map((label) => element("span", label)));
  const chart = element(
    "div.chart",
    ticks("div.counts", [top, top / 2, 0].map(number)),
    element("div.bars", bars.map((bar) => plotBar(bar, series, top))),
    plotDates(bars),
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
