// Shows an `Explanation` of pipeline/explanation.py. Fields that are null, false or empty are absent.

const tone = (candidate) => (candidate === undefined ? "none" : `c${candidate % 5}`);
const entity = (words, candidate, isPronoun) => el("mark", tone(candidate) + (isPronoun ? " pronoun" : ""), words);
const titled = (title, ...children) => el("div", "", el("h3", "", title), ...children);
const folded = (title, ...children) => el("details", "", el("summary", "", title), ...children);

function marked(text, marks = []) {
  const characters = Array.from(text); // offsets count code points
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = marks.map((mark, place) => [
    between(marks[place - 1]?.end ?? 0, mark.start),
    entity(between(mark.start, mark.end), mark.candidate, mark.is_pronoun),
  ]);
  return [...pieces.flat(), between(marks.at(-1)?.end ?? 0)];
}

function share(value, candidate) {
  const fill = el("i", tone(candidate));
  fill.style.width = percent(value);
  return el("span", "share", el("span", "meter", fill), el("span", "", percent(value)));
}

function beliefs({ candidates, knowledge_answer }) {
  const columns = candidates[0].belief === undefined ? { probability: "Probability" } : {
    probability: "Language model",
    ...(knowledge_answer !== undefined && { knowledge_belief: "Knowledge alone" }),
    belief: "With knowledge",
  };
  const rows = candidates.map((candidate, place) => [
    [el("span", "letter", letter(place)), entity(candidate.text, place)],
    ...Object.keys(columns).map((field) => share(candidate[field], place)),
  ]);
  return table("beliefs", ["Candidate", ...Object.values(columns)], rows);
}

function verdict({ question, answer, answer_text, label, candidates }) {
  const judged = label === answer
    ? el("span", "chip right", "✓ right")
    : [el("span", "chip wrong", "✗ wrong"), el("small", "", " Label: “", candidates?.[label]?.text, "”")];
  return el("p", "", question, " ", el("b", "", entity(answer_text, answer)), " ", label !== undefined && judged);
}

const roles = (all) => el("ul", "roles", all.map(({ question, answer }) => el("li", "", el("i", "", question), " ", answer)));

function origin({ note, entailment, source, address, link, licence }) {
  const place = link ? Object.assign(el("a", "", address), { href: link, rel: "noreferrer" }) : address;
  const judged = entailment !== undefined && `entailment ${fixed(entailment, 3)}`;
  return el("small", "", joined([note, judged, source, place, licence], " · "));
}

const bearsOnAnswer = ({ is_conflict, rules = [] }) => is_conflict || rules.some(({ weight }) => weight);

function foundText(text, { candidates }) {
  const alignments = (text.alignments ?? []).map(({ mention, entity: other, role, candidate }) => {
    const [left, right] = [mention, other].map((words) => entity(words, candidate, candidate === undefined));
    return el("li", "", left, " ↔ ", right, " ", el("small", "", role));
  });
  const leaningLine = (side, candidate, details) =>
    el("li", "", el("b", "", side), " ", entity(candidates[candidate].text, candidate), " ", el("small", "", joined(details, " · ")));
  // A fact's rules are those of the whole reading, so the fact shows its own effect instead.
  const leanings = [
    text.effect !== undefined && leaningLine("For", text.candidate, [`read alone, it adds ${fixed(text.effect, 1)} to this candidate's lead in the model's scores`]),
    ...(text.rules ?? []).filter(({ rule }) => rule !== "reading").map(({ rule, meaning, candidate, is_against, weight, cue_meanings = [] }) =>
      leaningLine(is_against ? "Against" : "For", candidate,
        [meaning || `${rule} rule`, weight === undefined ? "did not count" : `weight ${fixed(weight, 3)}`, ...cue_meanings])),
  ].filter(Boolean);
  const leaning = text.candidate ?? text.rules?.find((rule) => !rule.is_against)?.candidate;
  const isColoured = leaning !== undefined && (bearsOnAnswer(text) || !text.rules);
  return el("div", isColoured ? `text leaning ${tone(leaning)}` : "text",
    el("p", "quote", marked(text.text, text.marks), " ", text.is_conflict && el("span", "chip wrong", "conflict")),
    [...alignments, ...leanings].map((line) => el("ul", "", line)),
    origin(text),
    text.roles && folded("Roles", roles(text.roles)));
}

// The texts that carried the answer. Every fact is shown, and of the aligned texts only the weightiest few.
function evidence(explanation) {
  const all = (explanation.texts ?? []).filter(bearsOnAnswer);
  const first = all.filter((text, place) => place < 3 || text.effect !== undefined);
  const lighter = all.filter((text) => !first.includes(text));
  const shown = (texts) => texts.map((text) => foundText(text, explanation));
  return all.length > 0 && el("div", "evidence", el("h3", "", "Evidence"), shown(first),
    lighter.length > 0 && folded(`Lighter texts that also counted (${lighter.length})`, shown(lighter)));
}

function otherTexts(explanation) {
  const [aligned, kept, dropped] = ["evidence", "kept", "dropped"].map((status) => (explanation.texts ?? [])
    .filter((text) => text.status === status && !bearsOnAnswer(text)).map((text) => foundText(text, explanation)));
  const isHunt = explanation.lm_answer !== undefined;
  return [
    aligned.length > 0 && folded(`Aligned texts that did not count (${aligned.length})`, aligned),
    kept.length > 0 && (isHunt ? folded(`Other texts kept (${kept.length})`, kept) : titled("Nearest sentences", kept)),
    dropped.length > 0 && folded(`Texts dropped (${dropped.length})`, dropped),
    explanation.texts_left_out > 0 && el("p", "aside", `${number(explanation.texts_left_out)} more: `,
      el("code", "", `winohunt explain ${explanation.position} --all --version ${section.dataset.version}`)),
  ];
}

function hunt({ trail, trail_end }) {
  const steps = trail.map(({ name, count }) => el("li", count ? "" : "ended", el("b", "", number(count)), name));
  return [titled("The trail", el("ul", "trail", steps)), trail_end && el("p", "", trail_end)];
}

function queries(all) {
  const rows = all.map(({ query, kind, snippets, errors = [] }) =>
    [[el("code", "", query), errors.map((error) => el("p", "aside", error))], kind, snippets]);
  return folded(`Queries (${all.length})`, table("", ["Query", "Kind", "Found"], rows));
}

function groundRules({ texts: found = [], rules }) {
  const all = [...found.flatMap((text) => text.rules ?? []).filter((rule) => rule.formula), ...rules];
  const rows = all.map(({ formula, rule, body, loss, weight }) =>
    [el("code", "", formula), rule, ...[weight, body, loss].map((value) => fixed(value, 3))]);
  return folded(`Ground rules (${all.length})`, el("p", "aside", section.dataset.rulesLegend),
    table("rules", ["Ground rule", "Kind", "Weight", "Condition", "Penalty"], rows));
}

function explanationOf(explanation, cells, link) {
  const answer = el("div", "",
    explanation.text && el("p", "statement", marked(explanation.text, explanation.marks)),
    verdict(explanation),
    explanation.candidates && beliefs(explanation),
    el("p", "", explanation.summary, " ", !explanation.trail && explanation.trail_end),
    explanation.references && titled("People wrote", explanation.references.map((reason) => el("p", "", reason))),
    cells.length > 0 && titled("Your columns", el("ul", "roles", cells.map(([name, value]) => el("li", "", el("i", "", name), " ", value)))),
    el("p", "aside", link));
  const knowledge = el("div", "",
    evidence(explanation),
    explanation.trail && hunt(explanation),
    otherTexts(explanation),
    explanation.roles && folded("Roles in the problem", roles(explanation.roles)),
    explanation.queries && queries(explanation.queries),
    explanation.rules && groundRules(explanation));
  return el("div", "explanation", answer, knowledge.hasChildNodes() && knowledge);
}

