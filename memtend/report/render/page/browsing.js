// The address's fragment holds the query and the filters, so that Back and a bookmark show the same again.
const PAGE_SIZE = 50;
const SNIPPET = 320;
const MOST_OPTIONS = 300;
const MOST_MONTHS = 24;
const FILTERS = ["agent", "topic", "kind", "status"];

const byId = (id) => document.getElementById(id);
const { columns, names, words } = JSON.parse(byId("memories").textContent);
const [form, list, more] = ["controls", "entries", "more"].map(byId);
const everything = columns.text.map((_, number) => number);
const valueOf = (name, number) => names[name][columns[name][number]];
const said = (key, values = {}) =>
  words[key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));

let texts;
let state = {};
let result;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const address = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
const link = (values, ...children) => element("a", { href: address(values) }, ...children);

function label(name, value) {
  if (name === "status") return said(value);
  return value || (name === "agent" ? said("unsigned") : "");
}

// A fact is also found by what stands beside it: its headings, its file and its author.
function searchableTexts() {
  const beside = ["headings", "path", "agent", "kind", "categories", "day"];
  const known = beside.map((name) => names[name].map(folded));
  return everything.map((number) => {
    const labels = beside.map((name, index) => known[index][columns[name][number]]);
    return [folded(`${columns.text[number]} ${columns.reason[number]}`), ...labels].join("\n");
  });
}

function filtered() {
  let numbers = everything;
  for (const name of [...FILTERS, "path"].filter((filter) => state[filter])) {
    const wanted = names[name].findIndex((value) => (value || "-") === state[name]);
    numbers = numbers.filter((number) => columns[name][number] === wanted);
  }
  if (state.since || state.until) {
    const isInTime = names.day.map((day) => day && day >= (state.since || "") && day <= (state.until || "9"));
    numbers = numbers.filter((number) => isInTime[columns.day[number]]);
  }
  if (state.line) numbers = numbers.filter((number) => columns.line[number] === Number(state.line));
  return state.path ? [...numbers].sort((one, other) => columns.line[one] - columns.line[other]) : numbers;
}

function marked(text, isWhole) {
  const ranges = rangesIn(text, result.marks);
  const first = ranges[0]?.[0] ?? 0;
  const start = isWhole || first < SNIPPET / 2 ? 0 : Math.min(first - SNIPPET / 4, text.length - SNIPPET);
  const end = isWhole ? text.length : start + SNIPPET;
  const parts = [start > 0 && "…"];
  let position = start;
  for (const [from, to] of ranges.filter(([from]) => from >= start && from < end)) {
    parts.push(text.slice(position, from), element("mark", {}, text.slice(from, to)));
    position = to;
  }
  return [...parts, text.slice(position, Math.max(end, position)), end < text.length && "…"];
}

function entry(number) {
  const [text, reason, successor, line, id] = ["text", "reason", "successor", "line", "id"].map((name) => columns[name][number]);
  const [path, status] = ["path", "status"].map((name) => valueOf(name, number));
  const isShort = text.length <= SNIPPET;
  const body = element("p", { className: `text ${status}`, dir: "auto" }, ...marked(text, isShort));
  const whole = !isShort && element("button", { className: "inline" }, said("whole"));
  if (whole) whole.onclick = () => (body.replaceChildren(...marked(text, true).filter(Boolean)), whole.remove());

  const [, newerPath, newerLine] = successor.match(/(.*):(\d+)/) ?? [];
  const standing =
    status !== "live" &&
    element("p", { className: "standing" }, element("b", {}, label("status", status)), reason && ` ${reason}`, " ",
      successor && link({ path: newerPath, line: newerLine }, said("successor")));
  const labels = [valueOf("day", number) || said("undated"), label("agent", valueOf("agent", number))];
  labels.push(...["kind", "categories", "headings"].map((name) => valueOf(name, number)).filter(Boolean));
  const about = element("small", {}, `${labels.join(" · ")} · `, link({ path }, `${path}:${line}@${id}`));
  return element("li", {}, body, whole, standing, about);
}

// A bar for each month, or for each year if there are many. A click narrows the list to it.
function drawTimeline() {
  const perDay = new Uint32Array(names.day.length);
  for (const number of result.found) perDay[columns.day[number]] += 1;
  const days = names.day.filter((day, index) => day && perDay[index]).sort();
  const monthOf = (day) => Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7)) - 1;
  const [first, last] = days.length ? [monthOf(days[0]), monthOf(days.at(-1))] : [0, -1];
  const width = last - first < MOST_MONTHS ? 7 : 4;
  const counts = new Map();
  for (let month = Math.max(first, last - 12 * MOST_MONTHS); month <= last; month += 1) {
    counts.set(`${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, "0")}`.slice(0, width), 0);
  }
  names.day.forEach((day, index) => {
    const period = day.slice(0, width);
    if (counts.has(period)) counts.set(period, counts.get(period) + perDay[index]);
  });
  const peak = Math.max(...counts.values());
  const bars = [...counts].map(([period, count]) => {
    const [year, month = 0] = period.split("-").map(Number);
    const until = new Date(Date.UTC(year, month || 12, 0)).toISOString().slice(0, 10);
    const bar = link({ ...state, since: `${period}-01-01`.slice(0, 10), until }, element("i", {}));
    bar.title = bar.ariaLabel = said("period", { when: period, found: count });
    bar.firstChild.style.height = `${count && 4 + (96 * count) / peak}%`;
    return bar;
  });
  const ends = [...new Set([[...counts.keys()][0], [...counts.keys()].at(-1)])].map((period) => element("span", {}, period));
  byId("timeline").replaceChildren(element("div", { className: "bars" }, ...bars), element("div", { className: "ends" }, ...ends));
  byId("timeline").hidden = !bars.length;
}

function showMore() {
  const shown = list.children.length;
  list.append(...result.found.slice(shown, shown + PAGE_SIZE).map(entry));
  more.hidden = list.children.length >= result.found.length;
}

function show() {
  const numbers = filtered();
  result = state.q?.trim() ? search((texts ??= searchableTexts()), numbers, state.q) : { found: numbers, marks: [], isExact: true };
  const found = result.found.length;
  byId("count").textContent = said("count", { found, all: everything.length });
  const remark = !found ? "nothing" : !result.isExact ? "closest" : state.path && "in-file";
  byId("remark").textContent = remark ? said(remark, { file: state.path }) : "";
  byId("clear").hidden = !Object.values(state).some(Boolean);
  drawTimeline();
  list.replaceChildren();
  showMore();
}

function followTheAddress() {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const control of form.elements) control.value = state[control.name] ?? "";
  show();
}

function fillFilters() {
  for (const name of FILTERS) {
    const counts = names[name].map(() => 0);
    for (const value of columns[name]) counts[value] += 1;
    const commonest = [...counts.keys()].sort((one, other) => counts[other] - counts[one]).slice(0, MOST_OPTIONS);
    const options = commonest.map((index) => new Option(label(name, names[name][index]), names[name][index] || "-"));
    form.elements[name].append(new Option(said("all"), ""), ...options.sort((one, other) => one.text.localeCompare(other.text)));
  }
}

document.querySelector('a[href="#details"]').onclick = (event) => {
  event.preventDefault();
  history.pushState(null, "", location.hash || "#");
  byId("details").focus();
};

if (form) {
  fillFilters();
  form.hidden = false;
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    state = Object.fromEntries(new FormData(form));
    history.replaceState(null, "", address(state));
    show();
  };
  more.onclick = showMore;
  onhashchange = () => (followTheAddress(), byId("browser").scrollIntoView());
  onpageshow = followTheAddress;
  onkeydown = (event) => {
    if (event.key === "/" && !event.target.form) (event.preventDefault(), byId("search").focus());
  };
  followTheAddress();
  // The first keystroke should not have to wait for this.
  setTimeout(() => (texts ??= searchableTexts()));
}
