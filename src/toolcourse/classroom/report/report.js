// The students' table: sort it, filter it, and open a student's entry.
const table = document.querySelector("#students table");
const search = document.querySelector("#search");
const show = document.querySelector("#show");
const students = [...table.tBodies];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(students.map((student) => [student, fold(student.textContent)]));

function filter() {
  const words = fold(search.value).split(/\s+/);
  for (const student of students) {
    const chosen = !show.value || student.classList.contains(show.value);
    student.hidden = !(chosen && words.every((word) => texts.get(student).includes(word)));
  }
  document.querySelector("#shown").textContent = students.filter((student) => !student.hidden).length;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = direction === 1 ? "ascending" : "descending";
  // A blank sorts below zero. The students are in order of name to begin with.
  const value = (student, place) => {
    const score = parseFloat(student.rows[0].cells[heading.cellIndex].textContent);
    return heading.cellIndex === 0 ? place : Number.isNaN(score) ? -1 : score;
  };
  const valued = students.map((student, place) => [value(student, place), student]);
  valued.sort((a, b) => direction * (a[0] - b[0]));
  table.append(...valued.map((pair) => pair[1]));
}

function open(student, wanted) {
  student.rows[1].hidden = !wanted;
  student.querySelector("button").ariaExpanded = wanted;
}

function follow(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!students.includes(target)) return;
  search.value = show.value = "";
  filter();
  open(target, true);
  target.scrollIntoView({ block: "center" });
}

table.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const student = button?.closest("tbody");
  if (student) open(student, student.rows[1].hidden);
  else if (button) sortBy(button.parentElement);
});
document.addEventListener("click", (event) => follow(event.target.closest("a")?.hash ?? ""));
search.addEventListener("input", filter);
show.addEventListener("change", filter);
follow(location.hash);
