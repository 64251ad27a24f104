// Cuts text into stems, as `search/words.py` and SQLite's Porter tokenizer do.
const expression = (name, flags = "") => new RegExp(tuning.expressions[name][0], tuning.expressions[name][1] + flags);
const [BEFORE_A_VERSION, CAMEL_CASE, PART_OF_A_NAME] = ["beforeAVersion", "camelCase", "partOfAName"].map((name) => expression(name, "g"));
const TOKEN = /[\p{L}\p{N}\p{M}\p{Co}]+/gu;
const STOP_WORDS = new Set(tuning.stopWords);

const isAscii = (text) => /^[\0-\x7f]*$/.test(text);
const scriptOf = remembering((letter) => tuning.scripts.find(([first, last]) => first <= letter && letter <= last)?.[2] ?? "");
const cutAs = (letter) => (tuning.unspaced.includes(scriptOf(letter)) ? "unspaced" : scriptOf(letter));
const isCutInPairs = (word) => ["hangul", "unspaced"].includes(cutAs(word[0]));
const pairsIn = (run) => Array.from({ length: Math.max(run.length - 1, 1) }, (_, start) => run.slice(start, start + 2));

const folded = (text) =>
  text.normalize("NFKC").toLowerCase().replaceAll("\ufe0f", " ").replaceAll("ß", "ss").replaceAll("ς", "σ").replace(BEFORE_A_VERSION, "");

// Returns each stretch of one script, after that script's name.
function runsIn(text, named = scriptOf) {
  const runs = [];
  for (const letter of text) {
    if (runs.at(-1)?.[0] === named(letter)) runs.at(-1)[1] += letter;
    else runs.push([named(letter), letter]);
  }
  return runs;
}

function cut([script, run]) {
  if (!script) return run;
  if (script === "greek or cyrillic") return ` ${run.slice(0, tuning.stemLetters)} `;
  const singles = script === "hangul" ? [run[0]] : [...run].filter((letter) => scriptOf(letter) === "han");
  return run.length === 1 ? ` ${run} ` : ` ${[...pairsIn(run), ...singles].join(" ")} `;
}

const searchable = (text) => (isAscii(text) ? text.toLowerCase().replace(BEFORE_A_VERSION, "") : runsIn(folded(text), cutAs).map(cut).join("").trim());
const wordsIn = (text) => searchable(text).match(TOKEN) ?? [];

// Returns each camelCase name of a text with its parts.
const namesIn = (text) =>
  (text.match(CAMEL_CASE) ?? []).map((name) => [name.toLowerCase(), (name.match(PART_OF_A_NAME) ?? []).map(folded)]);

const endings = (list) => list.split(" ").map((pair) => pair.split(">"));
const DOUBLE_SUFFIXES = endings(
  "ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble alli>al entli>ent eli>e ousli>ous ization>ize " +
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble",
);
const SUFFIXES = endings("icate>ic ative alize>al iciti>ic ical>ic ful ness");
const LAST_SUFFIXES = endings("al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize");

// Spells a word in consonants and vowels.
const soundsOf = (word) =>
  [...word].reduce((sounds, letter) => sounds + ("aeiou".includes(letter) || (letter === "y" && sounds.endsWith("c")) ? "v" : "c"), "");
const syllablesOf = (word) => soundsOf(word).split("vc").length - 1;
const endsShort = (word) => soundsOf(word).endsWith("cvc") && !/[wxy]$/.test(word);

function withoutSuffix(word, suffixes, syllables) {
  const [suffix, replacement = ""] = suffixes.find(([ending]) => word.length > ending.length && word.endsWith(ending)) ?? [];
  const rest = suffix ? word.slice(0, -suffix.length) : "";
  return syllablesOf(rest) > syllables && (suffix !== "ion" || /[st]$/.test(rest)) ? rest + replacement : word;
}

function withoutInflection(inflected) {
  const word = inflected.replace(/(?<=.ss|.i)es$|(?<!s)s$/, "");
  if (/.eed$/.test(word)) return syllablesOf(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const rest = word.replace(/(?:ed|ing)$/, "");
  if (rest === word || !soundsOf(rest).includes("v")) return word;
  if (/.(?:at|bl|iz)$/.test(rest)) return `${rest}e`;
  if (/([^aeioulsz])\1$/.test(rest)) return rest.slice(0, -1);
  return syllablesOf(rest) === 1 && endsShort(rest) ? `${rest}e` : rest;
}

const stemOf = remembering((written) => {
  let word = isAscii(written) ? written : written.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "").normalize();
  if (word.length < 3 || word.length > 64 || !/[a-z]$/.test(word)) return word;
  word = withoutInflection(word);
  if (word.endsWith("y") && soundsOf(word.slice(0, -1)).includes("v")) word = `${word.slice(0, -1)}i`;
  word = withoutSuffix(withoutSuffix(withoutSuffix(word, DOUBLE_SUFFIXES, 0), SUFFIXES, 0), LAST_SUFFIXES, 1);
  const rest = word.slice(0, -1);
  if (word.endsWith("e") && syllablesOf(rest) > (endsShort(rest) ? 1 : 0)) word = rest;
  return word.endsWith("ll") && syllablesOf(word) > 1 ? word.slice(0, -1) : word;
});

// For each stem, the facts that have it: in their own words, once for each time, and in what stands around them.
const index = { postings: new Map(), spellings: new Set(), lengths: new Uint32Array(everything.length), averageLength: 0, size: 0, lastTitles: [] };
const AROUND = ["path", "headings", "context", "categories", "form"].map((name) => columns[name]);
const FACTS_AT_ONCE = 1000;

function postingsOf(word) {
  const stem = stemOf(word);
  index.spellings.add(word);
  return index.postings.get(stem) ?? index.postings.set(stem, { stem, own: [], titles: [] }).get(stem);
}

// What stands between two spaces is cut only once, however many facts have it.
const piece = remembering((text) => {
  const spaced = searchable(text.replaceAll("[redacted]", ""));
  const words = (spaced.match(TOKEN) ?? []).concat(/[A-Z]/.test(text) ? namesIn(text).flatMap(([, parts]) => parts) : []);
  return { postings: words.map(postingsOf), length: spaced ? spaced.split(" ").length : 0 };
});
const postingsIn = (text) => text.split(" ").flatMap((one) => piece(one).postings);
const TARGET = /\]\([^()]*\)/g;

function ownWords(number) {
  const [text, marks] = [columns.text[number].replace(TARGET, "]"), data.marks[number]];
  return marks ? `${text} ${marks.reason ?? ""} ${marks.when ?? ""}` : text;
}

function titlesOf(number) {
  const leadIn = valueOf("context", number).at(-1)?.slice(-tuning.ofALeadIn) ?? "";
  const around = [...valueOf("headings", number), ...valueOf("categories", number), ...valueOf("form", number).columns];
  return [data.files[columns.path[number]], ...around, leadIn].join(" ");
}

function addToTheIndex(number) {
  for (const text of ownWords(number).split(" ")) {
    const { postings, length } = piece(text);
    for (const { own } of postings) own.push(number);
    index.lengths[number] += length;
  }
  if (AROUND.some((column) => column[number] !== column[number - 1])) index.lastTitles = unique(postingsIn(titlesOf(number)));
  for (const postings of index.lastTitles) postings.titles.push(number);
  for (const target of columns.text[number].match(TARGET) ?? []) {
    for (const postings of postingsIn(target)) if (postings.own.at(-1) !== number) postings.titles.push(number);
  }
}

function finishTheIndex() {
  while (index.size < everything.length) addToTheIndex(index.size++);
  index.averageLength ||= sum(index.lengths) / everything.length || 1;
}

// A large memory takes seconds, during which the page can be read. Only a search has to wait.
function buildTheIndexInPauses() {
  const end = Math.min(index.size + FACTS_AT_ONCE, everything.length);
  while (index.size < end) addToTheIndex(index.size++);
  if (end < everything.length) setTimeout(buildTheIndexInPauses);
}
