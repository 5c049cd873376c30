"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The number in 0.75, 3/4, 75%, 0,75 or 1,500, from any keyboard. Otherwise null. */
function number(typed) {
  let text = typed.normalize("NFKC").replaceAll("。", ".").replaceAll("−", "-");
  text = text.replace(/\s*([/%])\s*/g, "$1").trim();
  text = text.replaceAll(",", /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? "" : ".");
  const found = text.match(/^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:\/(\d+))?(%)?$/i);
  const value = found ? found[1] / (found[2] ?? 1) / (found[3] ? 100 : 1) : NaN;
  return Number.isFinite(value) ? value : null;
}

function answerTo(question) {
  if (question.querySelector("fieldset")) {
    return [all(":checked", question).map((box) => box.value).join("") || null];
  }
  const read = (field) => (field.matches("select") ? field.value || null : number(field.value));
  return all("input, select", question).map(read);
}

/** Show the first verdict that fits the answer. tools/site/questions.py writes them. */
function judge(question) {
  const answer = answerTo(question);
  const [unanswered, ...rules] = all("template", question);
  const fits = ({ dataset }) =>
    JSON.parse(dataset.values).every(
      (value, k) =>
        value === null || value === answer[k] || Math.abs(value - answer[k]) <= dataset.tolerance,
    );
  const rule = answer.includes(null) ? unanswered : rules.find(fits);
  const verdict = question.querySelector(".verdict");
  verdict.dataset.status = rule.dataset.status;
  verdict.replaceChildren(rule.content.cloneNode(true));
  window.MathJax?.typesetPromise?.([verdict]);
}

for (const form of all(".exercise form")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    all(".question", form).forEach(judge);
  });
}

for (const stepper of all(".stepper")) {
  const frames = JSON.parse(stepper.dataset.frames);
  const controls = all("input, select", stepper);
  const place = (control) => (control.type === "checkbox" ? +control.checked : control.value);
  stepper.addEventListener("input", () => {
    const { picture, caption, labels } = frames[controls.map(place).join("-")];
    Object.assign(stepper.querySelector("img"), picture, { alt: caption });
    stepper.querySelector(".caption").textContent = caption;
    controls.forEach((control, k) => {
      if (control.type !== "range") return;
      control.previousElementSibling.textContent = control.ariaValueText = labels[k];
    });
  });
  // The frames are fetched only for a reader who reaches for a control.
  const fetchAll = () => Object.values(frames).map((one) => (new Image().src = one.picture.src));
  stepper.addEventListener("input", fetchAll, { once: true });
}

// A picture that was shrunk to fit opens to its full size, and can be dragged sideways.
for (const picture of all(".picture")) {
  const toggle = () => picture.classList.toggle("full");
  picture.tabIndex = 0;
  picture.addEventListener("click", toggle);
  picture.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
}

for (const table of all("article table.table:not(.output *, .exercise *)")) {
  const headings = all("th", table).map((cell) => cell.textContent.replace(/\\[()]/g, "").trim());
  const cells = all("td", table);
  for (const cell of cells) {
    cell.dataset.heading = headings[cell.cellIndex];
    cell.classList.toggle("number", !headings[cell.cellIndex] && cell.textContent.length < 3);
    // A Chinese character is as wide as two letters.
    cell.classList.toggle("long", cell.textContent.replace(/[^\0-\u2fff]/g, "..").length > 30);
  }
  table.classList.toggle("wordy", all(".long", table).length > table.rows.length / 5);
}

// A browser would start a line with the full stop that follows a formula.
for (const formula of all("article span.math")) {
  const next = formula.nextSibling;
  const marks = next?.nodeValue?.match(/^[.,;:?)，。；：、？）]+/);
  if (!marks) continue;
  const both = Object.assign(document.createElement("span"), { className: "unbroken" });
  next.splitText(marks[0].length);
  formula.before(both);
  both.append(formula, next);
}

// Both editions have the same sections, so the reader keeps their place.
const sections = all("article section");
for (const link of all(".other-edition")) {
  link.addEventListener("click", () => {
    const place = sections.findLastIndex((section) => section.getBoundingClientRect().top < 150);
    link.search = location.search;
    link.hash = place > 0 ? `section-${place}` : "";
  });
}

// Formulas move the text as they are set, so scrolling waits for them.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const place = location.hash.match(/^#section-(\d+)$/);
  const found = all("article span.highlighted").find((word) => word.checkVisibility?.());
  if (place) sections[place[1]]?.scrollIntoView({ behavior: "instant" });
  else if (!location.hash) found?.scrollIntoView({ behavior: "instant", block: "center" });
});
