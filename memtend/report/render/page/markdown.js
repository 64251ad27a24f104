// Shows a fact's inline Markdown. Only text nodes are made of it, and no link leads off the page.
const SNIPPET = 320;
const INLINE = new RegExp(
  [
    /(?<!`)(?<ticks>`+)(?!`)(?<code>.{1,1000}?)(?<!`)\k<ticks>(?!`)/,
    /\[\[(?<note>[^[\]|]+)(?:\|(?<alias>[^[\]]+))?\]\]/,
    /!?\[(?<label>[^[\]]+)\]\((?<target>(?:[^()]|\([^()]*\))*)\)/,
    /(?<![\w/*])\*\*(?![\s/])(?<strong>.{1,1000}?)(?<![\s/])\*\*(?!\*)/,
    /~~(?!\s)(?<s>.{1,1000}?)(?<!\s)~~/,
    /(?<![\w/*])(?<star>[*_])(?![\s*_.])(?<em>[^*_]{1,1000}?)(?<![\s/])\k<star>(?![\w*])/,
  ].map(({ source }) => source).join("|"),
  "g",
);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const address = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
const link = (values, ...children) => element("a", { href: address(values) }, ...children);

// A link to a note of this memory opens its facts. Any other only tells its target.
function linkTo(target, from) {
  const steps = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const step of target.replace(/^<|>$|#.*/g, "").replaceAll("%20", " ").split("/")) {
    if (step === "..") steps.pop();
    else if (step && step !== ".") steps.push(step);
  }
  const path = steps.join("/");
  return names.path.includes(path) ? ["a", { href: address({ path }) }] : ["abbr", { title: target }];
}

// Returns the stretches of a text, each with the elements that it stands in.
function spansOf(text, path, within = []) {
  const spans = [];
  let position = 0;
  for (const { 0: written, index: start, groups } of text.matchAll(INLINE)) {
    spans.push({ text: text.slice(position, start), within });
    position = start + written.length;
    const tag = ["strong", "s", "em"].find((name) => groups[name]);
    if (groups.code) spans.push({ text: groups.code.trim(), within: [["code", {}], ...within] });
    else if (groups.note) spans.push({ text: groups.alias ?? groups.note, within: [linkTo(`${groups.note}.md`, path), ...within] });
    else spans.push(...spansOf(groups[tag ?? "label"], path, [tag ? [tag, {}] : linkTo(groups.target, path), ...within]));
  }
  return [...spans, { text: text.slice(position), within }];
}

const plainText = (text) => spansOf(text, "").map((span) => span.text).join("");

// Returns where a search's terms stand in a text, in order and without overlaps.
function rangesIn(text, terms) {
  const words = terms.filter(({ words: [word], share, isFaint }) => !isCutInPairs(word) || word.length > 1 || (share && !isFaint)).flatMap((term) => term.words);
  const stems = new Set(words.filter((word) => !isCutInPairs(word)).map(stemOf));
  const found = [];
  for (const token of stems.size ? text.matchAll(TOKEN) : []) {
    let start = token.index;
    for (const [, run] of runsIn(token[0], cutAs)) {
      const parts = [...wordsIn(run), ...namesIn(run).flatMap(([, own]) => own)];
      if (parts.some((part) => stems.has(stemOf(part)))) found.push([start, start + run.length]);
      start += run.length;
    }
  }
  for (const word of words.filter(isCutInPairs)) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) found.push([at, at + word.length]);
  }
  const ranges = [];
  for (const [start, end] of found.sort((one, other) => one[0] - other[0])) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

// Returns the nodes of a fact's words. Unless they are wanted whole, a long text is cut around its first match.
function rendered(written, path, { terms = [], isWhole = true, isCode = false } = {}) {
  const words = written.replace(/^\[ \] /, "☐ ").replace(/^\[x\] /i, "☑ ").replaceAll("[redacted]", said("redacted"));
  const spans = isCode ? [{ text: words, within: [["code", {}]] }] : spansOf(words, path);
  const text = spans.map((span) => span.text).join("");
  const ranges = rangesIn(text, terms);
  const first = ranges[0]?.[0] ?? 0;
  const start = isWhole || first < SNIPPET / 2 ? 0 : Math.max(Math.min(first - SNIPPET / 4, text.length - SNIPPET), 0);
  const end = isWhole ? text.length : start + SNIPPET;
  let offset = 0;
  const nodes = spans.map(({ text: own, within }) => {
    const [from, to] = [Math.max(offset, start), Math.min((offset += own.length), end)];
    const parts = [];
    let position = from;
    for (const [left, right] of ranges.filter(([left, right]) => left < to && right > from)) {
      parts.push(text.slice(position, left), element("mark", {}, text.slice(Math.max(left, from), (position = Math.min(right, to)))));
    }
    parts.push(text.slice(position, to));
    return from < to ? within.reduce((inner, [tag, properties]) => [element(tag, properties, ...inner)], parts) : [];
  });
  return [start > 0 && "…", ...nodes.flat(), end < text.length && "…"].filter(Boolean);
}
