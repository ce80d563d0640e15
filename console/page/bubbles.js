// One bubble for each command: its progress, its question, and its offer to learn.

import { button, byId, give, isCaughtUp, make, on } from "./link.js";

const SENT_MILLIS = 1000;
const MOST_BUBBLES = 100;
const CORNERS = { unmatched: "No match", choosing: "Which one?", confirming: "Confirm?", sent: "Command sent", done: "Done", failed: "Failed", cancelled: "Cancelled" };

const bubbles = new Map();
let prompt;

// "Command sent" stands for a second, and then gives way to the prompt or the outcome.
function drawCorner(bubble) {
  const { corner, id, sentAt, status } = bubble;
  const left = sentAt + SENT_MILLIS - performance.now();
  if (left > 0 && ["sent", "done"].includes(status)) {
    corner.textContent = CORNERS.sent;
    setTimeout(() => drawCorner(bubble), left + 1);
  } else if (prompt?.command !== id) {
    corner.textContent = bubble.lesson ?? CORNERS[status];
  } else if (!corner.contains(prompt.element)) {
    corner.replaceChildren(prompt.element);
  }
}

function add(id, heard) {
  const [corner, about, steps, answers] = [["div", "corner"], ["p", "detail"], ["ol", "steps"], ["div", "answers"]].map(([tag, className]) => make(tag, { className }));
  const item = make("li", {}, make("div", { className: "top" }, make("span", { className: "heard" }, heard || "Click"), corner), about, answers, steps);
  bubbles.set(id, { id, item, corner, about, steps, answers });
  byId("bubbles").prepend(item);
  byId("bubbles").children[MOST_BUBBLES]?.remove();
  bubbles.delete(id - MOST_BUBBLES);
}

// A session that has started again counts its commands from 1.
on("connected", () => {
  bubbles.clear();
  byId("bubbles").replaceChildren();
  byId("stop").hidden = true;
  prompt = null;
});

on("command", ({ id, heard, status, detail, choices }) => {
  if (!bubbles.has(id)) add(id, heard);
  const bubble = Object.assign(bubbles.get(id), { status }, status === "sent" && isCaughtUp && { sentAt: performance.now() });
  const numbered = choices.map((choice, at) => [`${at + 1}`, `${at + 1}. ${choice}`]);
  const answers = { confirming: [["confirm", "Confirm"], ["cancel", "Cancel"]], choosing: [...numbered, ["cancel", "Cancel"]] }[status] ?? [];
  if (bubble.answers.contains(document.activeElement)) byId("text").focus({ preventScroll: true });
  bubble.item.className = status;
  bubble.about.textContent = detail;
  bubble.answers.replaceChildren(...answers.map(([words, label]) => button({ send: words }, {}, label)));
  byId("stop").hidden = status !== "sent";
  byId("bubbles").parentElement.scrollTop = 0;
  drawCorner(bubble);
});

on("step", ({ command, number, text }) => bubbles.get(command)?.steps.append(make("li", { value: number }, text)));

on("prompt", ({ command, original, correction }) => {
  const answer = (learns, sign, ariaLabel, key) => button({ answer: learns }, { ariaLabel, title: `${ariaLabel} (${key})`, ariaKeyShortcuts: key }, sign);
  const about = { className: "prompt", role: "group", ariaLabel: `Learn that “${original}” means “${correction}”?` };
  prompt = { command, element: make("div", about, make("span", {}, `🧠 “${original}” means this?`), answer(true, "✓", "Learn", "Alt+Y"), answer(false, "✗", "Do not learn", "Alt+N")) };
  if (bubbles.has(command)) drawCorner(bubbles.get(command));
});

on("answered", ({ command, response }) => {
  if (prompt?.element.contains(document.activeElement)) byId("text").focus();
  prompt = null;
  if (bubbles.has(command)) drawCorner(Object.assign(bubbles.get(command), response === "accepted" && { lesson: "Learned" }));
});

addEventListener("keydown", ({ altKey, code, repeat }) => prompt && altKey && !repeat && ["KeyY", "KeyN"].includes(code) && give({ answer: code === "KeyY" }));
