// The address holds all that is shown, as #VIEW?name=value, so that each step has a link.

function addressOf(view, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value);
  return `#${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

function currentAddress() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

// A step that Back undoes. With `isSameStep`, it takes the place of the last one.
function noteStep(values, isSameStep = false) {
  const { view, values: before } = currentAddress();
  const address = addressOf(view || "records", { ...before, ...values });
  if (address !== location.hash) history[isSameStep ? "replaceState" : "pushState"](null, "", address);
}

const link = (kind, text, view, values) =>
  Object.assign(stored(kind, text), { href: addressOf(view, values) });
