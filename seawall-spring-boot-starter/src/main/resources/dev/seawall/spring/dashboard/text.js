// Builds elements and words figures. Page.java joins these files into one module, in which nothing
// turns a string into markup.

const $ = (id) => document.getElementById(id);

/** Strings among the children become text nodes. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection survives the next poll. */
function setText(target, text, tone = "") {
  if (target.textContent !== text) target.textContent = text;
  target.dataset.tone = tone;
}

/** Shows items in order and keeps the element of each id, so that focus and clicks survive. */
function showList(parent, items, idOf, create, update) {
  const old = new Map([...parent.children].map((child) => [child.dataset.id, child]));
  items.forEach((item, index) => {
    const child = old.get(idOf(item)) ?? create(item);
    child.dataset.id = idOf(item);
    update(child, item);
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
  while (parent.children.length > items.length) parent.lastChild.remove();
}

/** Fills a definition list from rows of [term, text, tone]. */
function showFacts(list, rows) {
  const cells = rows.flatMap(([term, text, tone]) => [["dt", term, term], ["dd", term, text, tone]]);
  showList(list, cells, ([tag, term]) => tag + term, ([tag]) => element(tag),
    (cell, [, , text, tone]) => setText(cell, text, tone));
  return list;
}

const UNSEEN = /(^ +| +$|[\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs})/u;

/** A key as text, with a label for each character that would be invisible or reorder the others. */
function keyText(key) {
  const label = (text) => element("span", { className: "unseen" }, text);
  const name = (c) =>
    c === " " ? "space" : "U+" + c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const parts = key.split(UNSEEN).flatMap((part, i) => (i % 2 ? [...part].map(name).map(label) : part));
  return element("span", { className: "key" }, ...(key ? parts : [label("empty")]));
}

const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const whole = (number) => WHOLE.format(number);
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const rate = (number) => (number == null ? "–" : SHORT.format(Math.round(number * 10) / 10));

function bytes(count) {
  return count < 1 << 20 ? `${Math.ceil(count / 1024)} KiB` : `${(count / (1 << 20)).toFixed(1)} MiB`;
}

/** Of a Duration, which Jackson writes in ISO 8601 or as a number. */
function seconds(duration) {
  if (typeof duration === "number") return duration;
  const part = (unit) => Number(duration.match(`(-?[0-9.]+)${unit}`)?.[1] ?? 0);
  return part("H") * 3600 + part("M") * 60 + part("S");
}

function time(duration) {
  const s = seconds(duration);
  if (s < 0.9995) return `${(s * 1000).toFixed(s < 0.01 ? 1 : 0)} ms`;
  if (s < 60) return `${s.toFixed(s < 10 ? 1 : 0)} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${Math.floor(s % 60)} s`;
  if (s < 172800) return `${Math.floor(s / 3600)} h ${Math.floor((s % 3600) / 60)} min`;
  return counted(Math.floor(s / 86400), "day");
}

const clock = (date) => date.toLocaleTimeString("en-GB");
