// The days that a query names, as in `search/periods.py`. They count from the day on which the page was made.
const [RELATIVE, A_MONTH, A_YEAR] = ["relative", "aMonth", "aYear"].map((name) => expression(name, "g"));
const A_DAY = /(?<!\d)(\d{4}) ?[-./년年] ?(\d\d?) ?[-./월月] ?(\d\d?)(?!\d)/;
const calendar = new Date(today * DAY);
const weekday = (calendar.getUTCDay() + 6) % 7;

const isWholly = (words, text) => new RegExp(`^(?:${words})$`).test(text);
const months = (year, month, count = 1) => [Date.UTC(year, month, 1) / DAY, Date.UTC(year, month + count, 0) / DAY];

function whole(unit, back) {
  if (unit === "day") return [today - back, today - back];
  if (unit === "year") return months(calendar.getUTCFullYear() - back, 0, 12);
  if (unit === "month") return months(calendar.getUTCFullYear(), calendar.getUTCMonth() - back);
  const monday = today - weekday - 7 * back;
  return [monday + (unit === "weekend" ? 5 : 0), monday + 6];
}

function countedFromToday({ 0: words, groups }) {
  const known = tuning.periods;
  const unitOf = (word) => known.units.find(([, spellings]) => isWholly(spellings, word))[0];
  const countOf = (word) => (/^\d/.test(word) ? Number(word) : Math.max(known.counts.indexOf(word), 1));
  if (groups.named) return whole(...known.named.find(([spellings]) => isWholly(spellings, groups.named)).slice(1));
  if (groups.unit) return whole(unitOf(groups.unit), countOf(groups.back));
  if (groups.spanned) return [today - known.days[unitOf(groups.spanned)] * countOf(groups.span ?? "1"), today];
  if (!groups.weekday && !groups.letter) return [today - known.lately, today];
  const wanted = groups.letter ? known.weekdayLetters.indexOf(groups.letter) % 7 : known.weekdays.indexOf(groups.weekday);
  return whole("day", /[주週]/.test(words) ? weekday + 7 - wanted : ((weekday - wanted + 6) % 7) + 1);
}

// A month with no year is one of the last ten years'.
function dated(text) {
  const years = unique(text.match(A_YEAR) ?? []).map(Number);
  const named = [...text.matchAll(A_MONTH)].map(([, name, number]) => (name ? tuning.periods.months.indexOf(name) : number - 1));
  const [, year, month, date] = text.match(A_DAY) ?? [];
  const day = year ? [Array(2).fill(Date.UTC(year, month - 1, date) / DAY)] : [];
  if (!named.length && year) named.push(month - 1);
  if (!named.length) return years.map((one) => months(one, 0, 12));
  const possible = years.length ? years : Array.from({ length: 11 }, (_, back) => calendar.getUTCFullYear() - back);
  return [...day, ...unique(named).flatMap((one) => possible.map((inYear) => months(inYear, one)))];
}

// Returns the periods that a text names, and the text without the words that count from today.
function periodsIn(text) {
  const periods = [];
  let rest = text;
  for (const match of text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).matchAll(RELATIVE)) {
    const [first, last] = countedFromToday(match);
    periods.push({ first, last: match.groups.since || match.groups.onwards ? today : Math.min(last, today), isFromToday: true });
    rest = rest.slice(0, match.index) + " ".repeat(match[0].length) + rest.slice(match.index + match[0].length);
  }
  return [[...periods, ...dated(rest).map(([first, last]) => ({ first, last }))], rest];
}
