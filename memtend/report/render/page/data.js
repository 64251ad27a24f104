// The facts, in the order of their files. A fact is known by its number.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("memories").textContent);
const { columns, names, tuning } = data;
const everything = columns.text.map((_, number) => number);

const valueOf = (name, number) => names[name][columns[name][number]];
const marksOf = (number) => data.marks[number] ?? {};
const isStanding = (number) => ["live", "candidate"].includes(valueOf("status", number));
const isAside = (number) => data.asides.includes(valueOf("kind", number));
const isRow = (number) => valueOf("path", number).endsWith(".jsonl");
const said = (key, values = {}) =>
  data.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));

// Days are counted from 1970. What has no date has NaN.
const DAY = 86_400_000;
const dayNumber = (text) => Date.parse(text) / DAY;
const today = dayNumber(tuning.today);
const days = names.day.map(dayNumber);
const dayOf = (number) => days[columns.day[number]];

const unique = (values) => [...new Set(values)];
const sum = (values) => values.reduce((total, value) => total + value, 0);

function remembering(work) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, work(key)).get(key);
}
