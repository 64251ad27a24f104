// Which texts match a query, and where. A word matches anywhere in a text, since CJK has no spaces.
const CJK = /[\u3040-\u30ff\u3400-\u9fff가-힣]/;
const FILLERS = new Set(
  "a an and are at did do does for how i in is it my of on the to was what when where which who why".split(" "),
);

const folded = (text) => text.normalize("NFKC").toLowerCase();
const wordsOf = (query) => [...new Set(folded(query).split(/\s+/).filter(Boolean))].slice(0, 30);

// What is left of the words without their endings and particles, for when no text has them all.
function piecesOf(words) {
  const runs = words.flatMap((word) => word.match(/[\u3040-\u30ff\u3400-\u9fff가-힣]+|[\p{sc=Latin}\p{sc=Cyrillic}\p{N}]+/gu) ?? []);
  const pieces = runs.flatMap((run) =>
    CJK.test(run)
      ? Array.from({ length: Math.max(run.length - 1, 1) }, (_, start) => run.slice(start, start + 2))
      : FILLERS.has(run) ? [] : [run.replace(/(?<=....)(?:ing|ed|es|s)$/, "")],
  );
  return [...new Set(pieces)].slice(0, 12);
}

// Returns the numbers of the texts that match, and what to mark in them.
function search(texts, numbers, query) {
  const words = wordsOf(query);
  const exact = numbers.filter((number) => words.every((word) => texts[number].includes(word)));
  if (exact.length || !words.length) return { found: exact, marks: words, isExact: true };

  const pieces = piecesOf(words);
  const byCount = pieces.map(() => []);
  for (const number of numbers) {
    let count = 0;
    for (const piece of pieces) count += texts[number].includes(piece);
    if (count && count * 2 >= pieces.length) byCount[pieces.length - count].push(number);
  }
  return { found: byCount.flat(), marks: pieces, isExact: false };
}

// Returns where the marks stand in the text as it is written, in order and without overlaps.
function rangesIn(text, marks) {
  let plain = "";
  const origins = [];
  let offset = 0;
  for (const character of marks.length ? text : "") {
    plain += folded(character);
    while (origins.length < plain.length) origins.push(offset);
    offset += character.length;
  }
  origins.push(text.length);
  const found = [];
  for (const mark of marks) {
    for (let at = plain.indexOf(mark); at >= 0; at = plain.indexOf(mark, at + mark.length)) {
      found.push([origins[at], origins[at + mark.length]]);
    }
  }
  const ranges = [];
  for (const [start, end] of found.sort((one, other) => one[0] - other[0])) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}
