// A quiz: a wrong choice is explained and the reader tries again; the right one opens every explanation.

import { all, element, one } from "./page.js";
import { read, update, watch } from "./store.js";

const answerTo = (question) => ({ chosen: [], ...read(`quiz:${question}`) });

export function tally(questions) {
  const answers = questions.map(answerTo).filter(({ chosen }) => chosen.length);
  if (!answers.length) return { status: "new" };
  const right = answers.filter(({ rightFirst }) => rightFirst).length;
  return {
    status: right === questions.length ? "passed" : "started",
    label: `Quiz: ${right} of ${questions.length} right first time`,
  };
}

export function startQuiz() {
  const questions = all(".question");
  const ids = questions.map((question) => question.dataset.question);
  const score = element("span", { role: "status" });
  const again = element("button", { className: "button", textContent: "Start the quiz again" });
  const footer = element("p", { className: "quiz-score" });
  footer.append(score, again);
  questions.at(-1).after(footer);

  again.onclick = () => {
    for (const id of ids) update(`quiz:${id}`, { chosen: [], rightFirst: false });
    one("summary", questions[0]).focus();
  };
  questions.forEach(ask);
  watch(() => {
    score.textContent = tally(ids).label ?? "";
    again.hidden = !score.textContent;
  });
}

// Not the option's place on the page, so that a stored choice outlasts a change of order.
const choiceOf = (option) => Number(option.dataset.choice);

function ask(question) {
  const id = question.dataset.question;
  const options = all("details", question);
  const right = choiceOf(one(".right", question));
  for (const option of options) {
    const choice = choiceOf(option);
    one("summary", option).onclick = (event) => {
      event.preventDefault();
      const { chosen } = answerTo(id);
      if (chosen.includes(choice) || chosen.includes(right)) return;
      update(`quiz:${id}`, { chosen: [...chosen, choice], rightFirst: !chosen.length && choice === right });
    };
  }
  watch(() => {
    const { chosen } = answerTo(id);
    for (const option of options) {
      const isChosen = chosen.includes(choiceOf(option));
      option.classList.toggle("chosen", isChosen);
      option.open = isChosen || chosen.includes(right);
    }
  });
}
