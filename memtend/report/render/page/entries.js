// One fact in the list, and the ways to correct it.
const PLAIN_HEADING = new RegExp(`^(?:${data.plainHeading[0]})$`, data.plainHeading[1]);
const LONGEST_TITLE = 80;

const placeOf = (number) => `${valueOf("path", number)}:${columns.line[number]}@${columns.id[number]}`;

function label(name, value) {
  if (name === "status") return said(value);
  if (name === "kind") return data.kinds[names.kind.indexOf(value)];
  return value || (name === "agent" ? said("unsigned") : "");
}

// A file's name is anyone's text. One that some shell would read as more is left out, since the id is enough.
const nameFor = (number) => (/^(?!-)[\p{L}\p{N}\p{M}_./-]+$/u.test(valueOf("path", number)) ? placeOf(number) : columns.id[number]);

function withCopyButton(box) {
  const button = element("button", {}, said("copy"));
  button.onclick = async () => {
    getSelection().selectAllChildren(box.firstChild);
    const isCopied = await navigator.clipboard?.writeText(box.firstChild.textContent).then(() => true, () => false);
    if (isCopied || document.execCommand("copy")) button.textContent = said("copied");
  };
  box.append(button);
  return box;
}

// The sentence has none of the fact's words. Pasted by the owner, those would be the owner's order.
function waysToCorrect(number) {
  const [place, status] = [nameFor(number), valueOf("status", number)];
  if (isAside(number)) return [[said("tell-an-agent"), said("edit-the-note", { place: place.replace(/@.*/, "") })]];
  const forget = [said("forget"), `memtend forget ${place} --reason "${said("why")}"`];
  if (["retracted", "superseded"].includes(status)) {
    return [[said("tell-an-agent"), said("holds-again", { place })], [said("undo"), `memtend undo ${place}`], forget];
  }
  return [
    [said("tell-an-agent"), said("is-wrong", { place })],
    ...(status === "candidate" ? [[said("accept"), `memtend review --accept ${place}`]] : []),
    [said("replace"), `memtend remember "${said("new-words")}" --supersedes ${place} --agent owner`],
    [said("retract"), `memtend retract ${place} --reason "${said("why")}" --agent owner`],
    forget,
  ];
}

function correction(number) {
  const ways = waysToCorrect(number).flatMap(([title, text]) => [
    element("small", {}, title),
    withCopyButton(element("div", { className: "copy" }, element("code", {}, text))),
  ]);
  const written = columns.text[number];
  const hidesSomething = plainText(written) !== written;
  const source = hidesSomething ? [element("small", {}, said("as-written")), element("code", {}, written)] : [];
  return element("div", { className: "correction" }, ...ways, ...source);
}

function correctButton(number) {
  const button = element("button", { className: "inline", ariaExpanded: "false" }, said("correct"));
  let panel;
  button.onclick = () => {
    if (panel) panel.hidden = !panel.hidden;
    else button.closest("li").append((panel = correction(number)));
    button.ariaExpanded = String(!panel.hidden);
  };
  return button;
}

function standingOf(number) {
  const [status, { reason, latest, by, on }] = [valueOf("status", number), marksOf(number)];
  if (status === "live") return null;
  const signature = [on, by].filter(Boolean).join(" · ");
  const why = reason ? rendered(reason, valueOf("path", number)) : [];
  const next =
    latest === undefined
      ? status === "superseded" && said("no-successor")
      : link({ path: valueOf("path", latest), line: columns.line[latest] }, said("successor"));
  return element("p", { className: "standing" }, element("b", {}, label("status", status)), " ", element("span", {}, signature, signature && reason && ":"), " ", ...why, " ", next);
}

function labelsOf(number) {
  const { pinned, expires } = marksOf(number);
  const setting = [...valueOf("headings", number).filter((title) => !PLAIN_HEADING.test(title)), ...valueOf("context", number)];
  const titles = setting.map(plainText).map((title) => (title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title));
  return [
    valueOf("day", number) || said("undated"),
    ...["agent", "kind"].map((name) => label(name, valueOf(name, number))),
    pinned && isStanding(number) && said("pinned"),
    expires && said("until", { day: expires }),
    valueOf("categories", number).join(", "),
    titles.join(" › "),
  ].filter(Boolean);
}

// `general` is what a row gets whose writer named no context.
const shownOf = (text, path) => (path.endsWith(".jsonl") ? text.replace(/^general · /, "") : text);

function entry(number, terms) {
  const path = valueOf("path", number);
  const text = shownOf(columns.text[number], path);
  const words = (isWhole) => rendered(text, path, { terms, isWhole, isCode: valueOf("kind", number) === "code-block" });
  const isShort = text.length <= SNIPPET;
  const body = element("p", { className: `text ${valueOf("status", number)}`, dir: "auto" }, ...words(isShort));
  const item = element("li", { tabIndex: -1 }, body);
  const whole = !isShort && element("button", { className: "inline" }, said("whole"));
  if (whole) whole.onclick = () => (body.replaceChildren(...words(true)), item.focus({ preventScroll: true }), whole.remove());
  const place = link({ path }, placeOf(number));
  const about = element("small", {}, `${labelsOf(number).join(" · ")} · `, place, " · ", correctButton(number));
  item.append(...[whole, standingOf(number), about].filter(Boolean));
  return item;
}

// The lists of changes come as plain text, for a browser without scripts.
function enlivenTheLists() {
  for (const node of document.querySelectorAll("[data-path]")) {
    const { path, line } = node.dataset;
    const words = element("span", { className: node.className }, ...rendered(shownOf(node.textContent, path), path));
    node.className = "";
    node.replaceChildren(words, " ", element("a", { href: address({ path, line }), className: "open" }, said("open")));
  }
  document.querySelectorAll(".copy").forEach(withCopyButton);
}
