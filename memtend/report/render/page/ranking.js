// Puts the facts in `recall`'s order for a query. It follows `ranking.py`, `ordering.py` and `results.py` in `search/`.
const TELLS_WHEN = expression("tellsWhen");
const [REORDERED, RECALLED] = [200, 10];

const isItem = (number) => valueOf("form", number).isItem;
const isAlike = (name, one, other) => columns[name][one] === columns[name][other];
const bestFirst = (one, other) => other.score - one.score || one.number - other.number;
const isWithin = (day, { first, last }) => first <= day && day <= last;

// Adds to a term where it occurs, what it weighs, and how well each note has it.
function lookedUp(term) {
  const [times, titled] = [new Uint16Array(everything.length), new Uint8Array(everything.length)];
  const postings = unique(term.words.map(stemOf)).map((stem) => index.postings.get(stem) ?? { own: [], titles: [] });
  if (term.isInARow) {
    const stems = (found) => ` ${found.join(" ")} `;
    const row = stems(term.words.map(stemOf));
    for (const [column, counts, textOf] of [["own", times, ownWords], ["titles", titled, titlesOf]]) {
      const [rarest = []] = postings.map((one) => one[column]).sort((one, other) => one.length - other.length);
      for (const number of rarest) counts[number] = stems(postingsIn(textOf(number)).map(({ stem }) => stem)).includes(row);
    }
  } else {
    for (const { own, titles } of postings) {
      for (const number of own) times[number] += 1;
      for (const number of titles) titled[number] = 1;
    }
  }
  const [own, ofNotes] = [new Float64Array(everything.length), new Float64Array(names.path.length)];
  let holders = 0;
  for (let number = 0; number < times.length; number += 1) {
    if (times[number] || titled[number]) holders += 1;
    if (!times[number]) continue;
    const length = 1 - tuning.byLength + (tuning.byLength * index.lengths[number]) / index.averageLength;
    own[number] = (times[number] * (tuning.saturation + 1)) / (times[number] + tuning.saturation * length);
    ofNotes[columns.path[number]] = Math.max(ofNotes[columns.path[number]], own[number]);
  }
  const rarity = Math.log(1 + (everything.length - holders + 0.5) / (holders + 0.5));
  const weight = rarity * (term.isAnAgent ? tuning.anAgentsName : term.isAGuess ? tuning.aGuess : 1);
  return { ...term, own, titled, ofNotes, holders, rarity, weight };
}

// Returns the items around an item, each with what it counts for, and whether two agents take turns.
function neighboursOf(number) {
  const found = [];
  for (const [step, share] of isItem(number) ? tuning.inANeighbour : []) {
    const [other, beside] = [number + step, number + Math.sign(step)];
    if (!isAlike("path", number, other) || !isItem(other) || !isAlike("headings", number, other) || !isAlike("status", number, other)) continue;
    const isADialogue = Boolean(valueOf("agent", number) && valueOf("agent", beside)) && !isAlike("agent", number, beside) && isAlike("day", number, beside);
    const ownShare = step === -1 && columns.text[other].includes("?") ? tuning.inTheQuestionBefore : share;
    found.push({ other, share: ownShare * (isADialogue ? 1 : tuning.outsideADialogue), isADialogue });
  }
  return found;
}

function boostOf(number, question) {
  const [day, text] = [dayOf(number), columns.text[number]];
  let boost = valueOf("form", number).weight * (question.agents.includes(valueOf("agent", number)) ? tuning.byTheAgent : 1);
  for (const period of question.periods) {
    if (isWithin(day, period)) boost *= period.isFromToday ? tuning.inTheDays : tuning.inTheTime;
    else if (!period.isFromToday && period.first <= day && day <= period.last + tuning.toldLater) boost *= tuning.soonAfter;
  }
  if (question.asksWhen && TELLS_WHEN.test(text)) boost *= tuning.withATime;
  return text.endsWith("?") ? boost * tuning.onlyAsks : boost;
}

function scored(question, terms, isWanted) {
  const known = terms.filter((term) => term.holders);
  // An agent's name finds a fact only for want of other terms.
  const finding = known.some((term) => !term.isAnAgent) ? known.filter((term) => !term.isAnAgent) : known;
  const [SAID, FAINT, TELLING] = [1, 2, 4];
  const has = new Uint8Array(everything.length);
  for (const term of finding) {
    const strength = term.isFaint ? FAINT : TELLING;
    for (let number = 0; number < has.length; number += 1) {
      if (term.own[number]) has[number] |= SAID | strength;
      else if (term.titled[number]) has[number] |= strength;
    }
  }
  const matches = [];
  for (let number = 0; number < has.length; number += 1) {
    const mayAnswer = !has[number] && terms.length > 1 && tuning.inANeighbour.some(([step]) => has[number + step] & SAID);
    if (!(has[number] & TELLING || mayAnswer) || !(isWanted[number] || isWanted[marksOf(number).latest])) continue;
    const neighbours = neighboursOf(number);
    if (mayAnswer && !neighbours.some(({ other, isADialogue }) => isADialogue && has[other] & SAID)) continue;
    let score = 0;
    for (const { own, titled, ofNotes, weight } of known) {
      let around = titled[number];
      for (const { other, share } of neighbours) around = Math.max(around, own[other] * share);
      const near = around * (own[number] ? tuning.ifTheFactHasItToo : 1) + tuning.inTheNote * ofNotes[columns.path[number]];
      score += weight * (own[number] + near);
    }
    const boost = boostOf(number, question);
    matches.push({ number, score: score * boost, boost });
  }
  return matches.sort(bestFirst);
}

// Lowers a fact for each better one of its note, beyond the first, that has all of its terms.
function spread(matches) {
  const ofNotes = remembering(() => []);
  for (const match of matches) {
    const { number, terms } = match;
    if (!terms.length || !isStanding(number) || isRow(number) || valueOf("form", number).isSigned) continue;
    const earlier = ofNotes(columns.path[number]);
    const better = earlier.filter((others) => terms.every((term) => others.includes(term))).length;
    earlier.push(terms);
    match.score *= Math.max(tuning.again ** Math.max(better - 1, 0), tuning.atWorst);
  }
  matches.sort(bestFirst);
}

// Of two facts that say something of one thing, gives the newer one the better score.
function newerFirst(matches) {
  const positions = [...matches.slice(0, tuning.compared).keys()].filter((at) => isStanding(matches[at].number));
  const telling = remembering((number) => {
    const words = wordsIn(columns.text[number]).filter((word) => /^\p{L}+$/u.test(word));
    return new Set(words.map((word) => word.replace(/s$/, "")).filter((word) => !STOP_WORDS.has(word)));
  });
  for (const [above, below] of positions.flatMap((one) => positions.filter((other) => other > one).map((other) => [one, other]))) {
    const [old, recent] = [matches[above], matches[below]];
    const isRival = old.terms.length === recent.terms.length && old.terms.every((term) => recent.terms.includes(term));
    const isNewer = dayOf(recent.number) > dayOf(old.number) && recent.boost >= old.boost;
    if (!isRival || !isNewer || recent.score < old.score * tuning.nearlyAsGood) continue;
    const [mine, others] = [telling(old.number), telling(recent.number)];
    if ([...mine].filter((word) => others.has(word)).length >= Math.max(tuning.sharedWords * Math.min(mine.size, others.size), 1)) {
      [matches[above], matches[below]] = [{ ...recent, score: old.score }, { ...old, score: recent.score }];
    }
  }
}

// What is said more than once of one subject is one result to `recall`.
function statementOf(number) {
  const subject = [isRow(number) ? "" : valueOf("path", number), ...valueOf("headings", number), ...valueOf("context", number)];
  return [columns.text[number], ...subject.filter((name) => !A_DAY.test(name))].join("\n");
}

// A superseded fact leads to what holds now. After `recall`'s results come the rest: retired facts and copies too.
function inOrder(matches, isWanted) {
  const results = matches.flatMap(({ number, score }) => {
    const { latest } = marksOf(number);
    const successor = latest === undefined ? [] : [{ number: latest, score: score * tuning.throughAnOldFact ** 2 }];
    return [{ number, score }, ...successor];
  });
  for (const result of results) result.score *= 1 + tuning.ageAsATieBreak / (1 + Math.max(today - dayOf(result.number) || 0, 0) / 365);
  const numbers = results.sort(bestFirst).map(({ number }) => number).filter((number) => isWanted[number]);
  const recalled = new Map();
  for (const number of numbers.filter(isStanding)) {
    if (recalled.size < RECALLED && !recalled.has(statementOf(number))) recalled.set(statementOf(number), number);
  }
  return unique([...recalled.values(), ...numbers]);
}

function coverageOf(match, terms) {
  const about = terms.filter((term) => !term.isAnAgent);
  const all = sum(about.map((term) => term.rarity * term.share));
  return all ? sum(about.filter((term) => match.terms.includes(term)).map((term) => term.weight * term.share)) / all : 1;
}

// Lists what was noted in some periods, by the agent that is asked about if there is one.
function notedIn(periods, agents, newest) {
  const isByTheAgent = (number) => agents.length !== 1 || valueOf("agent", number) === agents[0];
  const noted = newest.filter((number) => !isAside(number) && isByTheAgent(number) && periods.some((period) => isWithin(dayOf(number), period)));
  return [...noted.filter(isStanding), ...noted.filter((number) => !isStanding(number))];
}

// Takes the facts to choose from, the newest first. Returns those that match, the best first, and the terms to mark.
function search(query, newest) {
  finishTheIndex();
  const id = query.trim().match(/(?:^|@)([0-9a-f]{12})$/)?.[1];
  if (columns.id.includes(id)) return { found: newest.filter((number) => columns.id[number] === id), terms: [] };
  const question = readQuestion(query);
  const periods = question.periods.filter((period) => period.isFromToday);
  if (periods.length && !question.hasASubject) return { found: notedIn(periods, question.agents, newest), terms: [] };

  const isWanted = new Uint8Array(everything.length);
  for (const number of newest) isWanted[number] = 1;
  const terms = question.terms.map(lookedUp);
  const matches = scored(question, terms, isWanted);
  if (!matches.length) {
    // A word's first letters are too few to guess from, but something should show while it is typed.
    const typed = new RegExp(literally(query.trim().normalize()), "i");
    const found = periods.length ? notedIn(periods, question.agents, newest) : newest.filter((number) => typed.test(columns.text[number]));
    return { found, terms: [], isWeak: true };
  }
  const best = matches.slice(0, REORDERED);
  for (const match of best) match.terms = terms.filter(({ own, titled }) => own[match.number] || titled[match.number]);
  spread(best);
  newerFirst(best);
  const first = inOrder(best, isWanted);
  for (const number of first) isWanted[number] = 0;
  const found = first.concat(matches.slice(REORDERED).map(({ number }) => number).filter((number) => isWanted[number]));
  const isWeak = !best.slice(0, tuning.judged).some((match) => coverageOf(match, terms) >= tuning.goodCoverage);
  return { found, terms: question.terms, isWeak };
}
