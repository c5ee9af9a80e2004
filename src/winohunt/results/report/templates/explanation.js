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

function foundText(text, { candidates }) {
  const alignments = (text.alignments ?? []).map(({ mention, entity: other, role, candidate }) => {
    const [left, right] = [mention, other].map((words) => entity(words, candidate, candidate === undefined));
    return el("li", "", left, " ↔ ", right, " ", el("small", "", role));
  });
  const leanings = (text.rules ?? []).map(({ rule, candidate, is_against, weight, cues = [] }) => {
    const details = joined([`${rule} rule`, weight === undefined ? "not grounded" : `weight ${fixed(weight, 3)}`, cues.join(", ")], " · ");
    const side = el("b", "", is_against ? "Against " : "For ");
    return el("li", "", side, entity(candidates[candidate].text, candidate), " ", el("small", "", details));
  });
  const leaning = text.candidate ?? text.rules?.find((rule) => !rule.is_against)?.candidate;
  return el("div", leaning === undefined ? "text" : `text leaning ${tone(leaning)}`,
    el("p", "quote", marked(text.text, text.marks)),
    [...alignments, ...leanings].map((line) => el("ul", "", line)),
    origin(text),
    text.roles && folded("Roles", roles(text.roles)));
}

function texts(explanation) {
  const [evidence, kept, dropped] = ["evidence", "kept", "dropped"].map((status) =>
    (explanation.texts ?? []).filter((text) => text.status === status).map((text) => foundText(text, explanation)));
  const isHunt = explanation.lm_answer !== undefined;
  return [
    evidence.length > 0 && titled("Evidence", evidence),
    kept.length > 0 && (isHunt ? folded(`Texts kept that give no evidence (${kept.length})`, kept) : titled("Nearest sentences", kept)),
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
  const legend = "Each rule reads “condition -> conclusion”, and ~ means “not”. Condition is how true its left side is, from 0 to 1. "
    + "Penalty is how far the final shares break the rule, after weighting; inference makes the sum of the penalties least.";
  return folded(`Ground rules (${all.length})`, el("p", "aside", legend),
    table("rules", ["Ground rule", "Kind", "Weight", "Condition", "Penalty"], rows));
}

function explanationOf(explanation, cells, link) {
  const answer = el("div", "",
    explanation.text && el("p", "statement", marked(explanation.text, explanation.marks)),
    verdict(explanation),
    explanation.candidates && beliefs(explanation),
    el("p", "", explanation.summary, " ", !explanation.trail && explanation.trail_end),
    explanation.references && titled("People wrote", explanation.references.map((reason) => el("p", "", reason))),
    explanation.roles && titled("Roles in the problem", roles(explanation.roles)),
    cells.length > 0 && titled("Your columns", el("ul", "roles", cells.map(([name, value]) => el("li", "", el("i", "", name), " ", value)))),
    el("p", "aside", link));
  const knowledge = el("div", "",
    explanation.trail && hunt(explanation),
    texts(explanation),
    explanation.queries && queries(explanation.queries),
    explanation.rules && groundRules(explanation));
  return el("div", "explanation", answer, knowledge.hasChildNodes() && knowledge);
}

