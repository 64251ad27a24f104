// Reads a query, as `search/question.py` and `search/guessing.py` do.
const [ASKS_WHEN, KOREAN_ENDING, KOREAN_VERB] = ["asksWhen", "koreanEnding", "koreanVerb"].map((name) => expression(name));
const JOINED = expression("joined", "g");
const [ONLY_ASKING, ONLY_DOING, FORMS] = [new Set(tuning.onlyAsking), new Set(tuning.onlyDoing), new Map(tuning.forms)];
const [LONGEST_QUERY, MOST_TERMS] = [2000, 60];

const withoutKoreanEnding = (word) => word.replace(KOREAN_ENDING, "");
const isKnown = (word) => index.postings.has(stemOf(word));
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// A pair of characters is part of a word, and a verb says less of what is asked about than a noun.
function sharesOfPairs(text) {
  const shares = new Map();
  for (const [script, run] of runsIn(text)) {
    const word = script === "hangul" ? withoutKoreanEnding(run) : run;
    if (!["hangul", "han", "katakana"].includes(script) || ONLY_ASKING.has(word) || ONLY_ASKING.has(run)) continue;
    let words = script === "han" || word.length === 1 ? word.length / 2 : script === "katakana" ? 1 : Math.max(word.length / 3, 1);
    const endsAQuestion = /[지나니내]$/.test(run) && text.endsWith(`${run}?`);
    if (script === "hangul" && (endsAQuestion || KOREAN_VERB.test(run))) words *= tuning.shareOfAVerb;
    for (const pair of pairsIn(word)) shares.set(pair, words / pairsIn(word).length);
  }
  return shares;
}

// The first syllables of Korean nouns help to rank, but a fact with no more is no match.
function mereSyllables(text) {
  const words = runsIn(text).filter(([script]) => script === "hangul").map(([, run]) => run);
  const short = words.filter((word) => withoutKoreanEnding(word).length === 1 || word.endsWith("다") || KOREAN_VERB.test(word));
  return words.map((word) => word[0]).filter((first) => !short.some((word) => word[0] === first));
}

function isOneSlipAway(typed, word) {
  if (Math.abs(typed.length - word.length) > 1) return false;
  const at = [...typed].findIndex((letter, position) => letter !== word[position]);
  if (at < 0) return true;
  const [mine, theirs] = [typed.slice(at), word.slice(at)];
  if (mine.length > 1 && mine[1] + mine[0] + mine.slice(2) === theirs) return true;
  return at > 0 && (mine.slice(1) === theirs || mine === theirs.slice(1) || mine.slice(1) === theirs.slice(1));
}

// Tries a word that no fact has as the start of a longer one, and as a typo.
function withAGuess(term) {
  const [typed] = term.words;
  const isPlain = term.share === 1 && !term.isAnAgent && !scriptOf(typed[0]) && !/^\d+$/.test(typed);
  if (!isPlain || typed.length < tuning.shortestPrefix || term.words.some(isKnown)) return term;
  const spellings = [...index.spellings];
  let like = spellings.filter((word) => word.startsWith(typed));
  if (!like.length && typed.length >= tuning.shortestTypo && /^\p{L}+$/u.test(typed)) {
    like = spellings.filter((word) => isOneSlipAway(typed, word));
  }
  const uses = remembering((word) => postingsOf(word).own.length + postingsOf(word).titles.length);
  like.sort((one, other) => uses(other) - uses(one) || (one < other ? -1 : 1));
  return like.length ? { words: like.slice(0, tuning.mostGuesses), share: 1, isAGuess: true } : term;
}

function readQuestion(query) {
  const text = query.slice(0, LONGEST_QUERY).normalize("NFKC");
  const isNamed = (agent) => agent && new RegExp(`(?<![a-z])${literally(agent)}(?![a-z])`).test(text.toLowerCase());
  const agents = names.agent.filter(isNamed);
  const [periods, rest] = periodsIn(text);
  const words = unique([...wordsIn(rest), ...namesIn(rest).flatMap(([name, parts]) => (isKnown(name) ? [] : parts))]);
  const telling = words.some((word) => !STOP_WORDS.has(word)) ? words.filter((word) => !STOP_WORDS.has(word)) : words;
  const [shares, agentsNames, faint] = [sharesOfPairs(rest), agents.flatMap(wordsIn), mereSyllables(text)];
  const byStems = new Map();
  for (const word of telling.slice(0, MOST_TERMS)) {
    const forms = unique([word, ...(FORMS.get(word) ?? [])]);
    const isInPairs = isCutInPairs(word) && scriptOf(word[0]) !== "thai";
    const share = isInPairs ? (shares.get(word) ?? 0) : Number(!STOP_WORDS.has(word) && !ONLY_ASKING.has(word));
    const term = { words: forms, share, isAnAgent: agentsNames.includes(word), isFaint: faint.includes(word) };
    byStems.set(unique(forms.map(stemOf)).sort().join(), term);
  }
  // The parts of a version, an address or a path count more in their order.
  const rows = unique(rest.toLowerCase().match(JOINED) ?? []).slice(0, MOST_TERMS);
  const terms = [...[...byStems.values()].map(withAGuess), ...rows.map((row) => ({ words: wordsIn(row), share: 0, isInARow: true }))];
  const subject = [...byStems.values()].filter((term) => !term.isAnAgent && !ONLY_DOING.has(term.words[0]));
  return { terms, agents, periods, asksWhen: ASKS_WHEN.test(text), hasASubject: sum(subject.map((term) => term.share)) >= 0.5 };
}
