// The address's fragment holds the query, the filters and how many are shown, so that Back and a bookmark show the same again.
const PAGE_SIZE = 50;
const MOST_OPTIONS = 300;
const MOST_MONTHS = 24;
const FILTERS = ["agent", "topic", "kind", "status"];

const [form, list, more] = ["controls", "entries", "more"].map(byId);
const newestFirst = (one, other) =>
  (dayOf(other) || 0) - (dayOf(one) || 0) || columns.path[one] - columns.path[other] || other - one;
const newest = [...everything].sort(newestFirst);
const facts = newest.filter((number) => !isAside(number));

let state = {};
let result;

// Front matter and code are found by a search, and are part of their file, but are no facts to list.
function filtered() {
  let numbers = state.q?.trim() || state.path ? newest : facts;
  for (const name of [...FILTERS, "path"].filter((filter) => state[filter])) {
    const wanted = names[name].findIndex((value) => (value || "-") === state[name]);
    numbers = numbers.filter((number) => columns[name][number] === wanted);
  }
  if (state.since || state.until) {
    const isInTime = names.day.map((day) => day && day >= (state.since || "") && day <= (state.until || "9"));
    numbers = numbers.filter((number) => isInTime[columns.day[number]]);
  }
  if (state.line) numbers = numbers.filter((number) => columns.line[number] === Number(state.line));
  return state.path ? [...numbers].sort((one, other) => one - other) : numbers;
}

// A bar for each month, or for each year if there are many. A click narrows the list to it.
function drawTimeline() {
  const perDay = new Uint32Array(names.day.length);
  for (const number of result.found) perDay[columns.day[number]] += 1;
  const dates = names.day.filter((day, index) => day && perDay[index]).sort();
  const monthOf = (day) => Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7)) - 1;
  const [first, last] = dates.length ? [monthOf(dates[0]), monthOf(dates.at(-1))] : [0, -1];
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
    const bar = link({ ...state, shown: "", since: `${period}-01-01`.slice(0, 10), until }, element("i", {}));
    bar.title = bar.ariaLabel = said("period", { when: period, found: count });
    bar.firstChild.style.height = `${count && 4 + (96 * count) / peak}%`;
    return bar;
  });
  const ends = [...new Set([[...counts.keys()][0], [...counts.keys()].at(-1)])].map((period) => element("span", {}, period));
  byId("timeline").replaceChildren(element("div", { className: "bars" }, ...bars), element("div", { className: "ends" }, ...ends));
  byId("timeline").hidden = !bars.length;
}

function showUpTo(count) {
  for (const number of result.found.slice(list.children.length, count)) list.append(entry(number, result.terms));
  more.hidden = list.children.length >= result.found.length;
}

function showMore() {
  const shown = list.children.length;
  showUpTo(shown + PAGE_SIZE);
  state.shown = list.children.length;
  history.replaceState(null, "", address(state));
  list.children[shown].focus();
}

function show() {
  const numbers = filtered();
  result = state.q?.trim() ? search(state.q, numbers) : { found: numbers, terms: [] };
  const found = result.found.length;
  byId("count").textContent = said("count", { found, all: Math.max(facts.length, found) });
  const remark = !found ? "nothing" : result.isWeak ? "closest" : state.path && "in-file";
  byId("remark").textContent = remark ? said(remark, { file: state.path }) : "";
  byId("clear").hidden = !Object.entries(state).some(([name, value]) => value && name !== "shown");
  drawTimeline();
  list.replaceChildren();
  showUpTo(Number(state.shown) || PAGE_SIZE);
}

function followTheAddress() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const control of form.elements) control.value = wanted[control.name] ?? "";
  // Coming back from the details, the list stays as it was left.
  if (result && address(wanted) === address(state)) return;
  state = wanted;
  show();
}

function fillFilters() {
  for (const name of FILTERS) {
    const counts = names[name].map(() => 0);
    for (const number of facts) counts[columns[name][number]] += 1;
    const commonest = [...counts.keys()].filter((at) => counts[at]).sort((one, other) => counts[other] - counts[one]).slice(0, MOST_OPTIONS);
    const options = commonest.map((at) => new Option(label(name, names[name][at]), names[name][at] || "-"));
    form.elements[name].append(new Option(said("all"), ""), ...options.sort((one, other) => one.text.localeCompare(other.text)));
  }
}

// A link to a section leaves the address as it is, and one to some facts leads to the list.
document.onclick = (event) => {
  const fragment = event.target.closest("a")?.getAttribute("href");
  if (!fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const section = byId(fragment.slice(1));
  history.pushState(null, "", section ? location.hash || "#" : fragment);
  if (!section && form) followTheAddress();
  const target = section ?? byId("browser");
  target.focus({ preventScroll: true });
  target.scrollIntoView();
};

enlivenTheLists();
if (form) {
  fillFilters();
  form.hidden = false;
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => {
    state = { ...state, shown: "", line: "", ...(target.name === "q" && { path: "" }), [target.name]: target.value };
    history.replaceState(null, "", address(state));
    show();
  };
  more.onclick = showMore;
  onpopstate = onpageshow = followTheAddress;
  onkeydown = (event) => {
    if (event.key === "/" && !event.target.form) (event.preventDefault(), byId("search").focus());
  };
  followTheAddress();
  setTimeout(buildTheIndexInPauses);
}
