// The Records view: a search and its filters.

const USUAL_FILTERS = { query: "", category: "", status: "active", owner: "", order: "updated" };
const collator = new Intl.Collator();
const ORDERS = {
  updated: () => 0, // As they come.
  created: (a, b) => Date.parse(a.created_at) - Date.parse(b.created_at),
  title: (a, b) => collator.compare(a.title, b.title),
  recalls: (a, b) => (b.recalls ?? 0) - (a.recalls ?? 0),
};

const categoriesOf = (record) => [record.category, record.is_adr && "decision", record.is_lesson && "lesson"].filter(Boolean);

function howToStart() {
  const code = (text) => element("code", text);
  const again = ["Then run ", code("memsetup report"), " again."];
  if (!report.features.includes("store")) {
    const command = code("memsetup update --profile full");
    return note("This set-up keeps no records. To add them, run ", command, " in a terminal at the project's root. ", again);
  }
  return note(
    ["No records yet. In Claude Code, type ", code(slashCommand("remember")), " and what to keep, or "],
    [code(slashCommand("memory:seed")), " to have a first dozen proposed. In a terminal at the project's root, run "],
    [code(`${report.mem} add`), ". ", ...again],
  );
}

// The fields follow the address, never the other way round: a browser may refill them by itself.
function recordsView(values) {
  for (const [id, usual] of Object.entries(USUAL_FILTERS)) {
    const field = byId(id);
    if (field.value !== (values[id] ?? usual)) field.value = values[id] ?? usual;
    if (field.selectedIndex === -1) field.value = usual;
  }
  const [query, category, status, owner, order] = Object.keys(USUAL_FILTERS).map((id) => byId(id).value);
  const matches = report.records.filter(matcherOf(query));
  const shown = matches
    .filter((r) => !category || categoriesOf(r).includes(category))
    .filter((r) => status === "all" || r.state === status)
    .filter((r) => !owner || ownerOf(r) === owner)
    .sort(ORDERS[order]);
  const hidden = matches.length - shown.length;
  byId("tally").textContent = counted(shown.length, "record");
  Object.assign(byId("widen"), {
    textContent: `Show ${number(hidden)} that the filters hide`,
    href: addressOf("records", { query, status: "all", order: values.order }),
    hidden: !hidden,
  });
  if (shown.length) return [recordList(shown)];
  return [report.records.length ? note("No record matches.") : howToStart()];
}

function setUpRecords() {
  const offer = (id, of, label) => {
    const values = new Set(report.records.flatMap(of).sort());
    values.delete(USUAL_FILTERS[id]);
    byId(id).append(...[...values].map((value) => new Option(label(value), value)));
  };
  offer("category", categoriesOf, spelled);
  offer("status", (record) => record.state, spelled);
  offer("owner", ownerOf, String);
  if (report.personal) byId("order").append(new Option("Most recalled", "recalls"));
  else byId("owner").parentElement.hidden = true;
  // A search is one step, however many keys it takes.
  let typedInto = null;
  byId("query").onblur = () => (typedInto = null);
  byId("filters").oninput = ({ target: { id, value } }) => {
    noteStep({ [id]: value === USUAL_FILTERS[id] ? "" : value, open: "" }, id === "query" && typedInto === location.hash);
    typedInto = id === "query" ? location.hash : null;
    showView();
  };
  byId("filters").onsubmit = (event) => {
    event.preventDefault();
    typedInto = null;
  };
}
