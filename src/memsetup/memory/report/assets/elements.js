"use strict";
// Every view is built with these. A string always becomes a text node, never markup.

const PAGE_SIZE = 50;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const spelled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

function element(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// Stored text, which may run right to left.
const stored = (tag, text) => Object.assign(element(tag, text), { dir: "auto" });
const day = (stamp) => Object.assign(element("time", stamp.slice(0, 10)), { title: stamp });
const minute = (stamp) => element("time", stamp ? `${stamp.slice(0, 10)} ${stamp.slice(11, 16)} UTC` : "Time unknown");
const personalBadge = () => element("span.badge", "Personal");
const note = (...children) => element("p.note", ...children);
const personalNote = (what) => note(element("code", "memsetup report --personal"), ` adds ${what}.`);

function button(kind, text, onclick) {
  return Object.assign(element(kind, text), { type: "button", onclick });
}

function definitions(pairs) {
  const given = pairs.filter(([, value]) => value);
  return element("dl", given.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

function listedSections(sections) {
  const ticked = (item) => item.replace(/^\[x\]/i, "☑").replace(/^\[ \]/, "☐");
  return Object.entries(sections).map(([title, items]) => [title, element("ul", items.map((item) => stored("li", ticked(item))))]);
}

// Its body is built when it is first opened.
function disclosure(kind, summary, body) {
  const node = element(kind, element("summary", summary));
  node.addEventListener("toggle", () => node.append(body()), { once: true });
  return node;
}

// A page at a time, so that 10,000 items cost no more than 50.
function pagedList(kind, items, render, needed = 0) {
  const list = element(kind);
  const more = button("button.more", "", () => {
    const first = extend();
    first.tabIndex = -1;
    (first.querySelector("summary") ?? first).focus();
  });
  function extend() {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + PAGE_SIZE).map((item) => element("li", render(item))));
    const left = items.length - list.children.length;
    more.textContent = `Show ${Math.min(left, PAGE_SIZE)} more (${number(left)} left)`;
    more.hidden = !left;
    return list.children[shown];
  }
  do extend();
  while (list.children.length <= needed && !more.hidden);
  return element("div", list, more);
}
