// The command box, what can be said, and the dictionary.

import "./bubbles.js";
import "./hearing.js";
import "./mirror.js";
import "./recorder.js";
import { button, byId, connect, give, make, notify, on, redraw } from "./link.js";

const NOTICE_MILLIS = 2500;

let state = {};
let transcript;

// It is worked out from the state each time, so that it cannot go stale.
function drawTranscript() {
  const waiting = state.draft && "This waits for “send” or “discard”.";
  const text = state.is_asleep ? "Asleep" : transcript?.text || waiting || (state.is_dictating ? "Dictating…" : "Speak, or type a command.");
  Object.assign(byId("transcript"), { textContent: text, className: transcript?.is_final ? "final" : "" });
}

on("screen", ({ commands }) => {
  const item = ({ phrase, number }) => make("li", {}, button({ type: phrase }, {}, make("b", { ariaHidden: "true" }, number), phrase));
  redraw(byId("commands"), commands.filter(({ action }) => action !== "long_press").map(item));
});

on("state", (event) => {
  const hasNewDraft = event.draft !== state.draft;
  if (hasNewDraft && byId("draft").contains(document.activeElement)) byId("text").focus();
  if (hasNewDraft) byId("draft-text").value = event.draft ?? "";
  if (hasNewDraft && state.draft) notify("Connected");
  [state, transcript] = [event, null];
  byId("mode").querySelector(`[value=${event.mode}]`).checked = true;
  byId("draft").hidden = !event.draft;
  Object.assign(byId("submit"), event.mode === "turtle" ? { textContent: "Review", className: "" } : { textContent: "Send", className: "primary" });
  drawTranscript();
});

on("transcript", (event) => {
  transcript = event;
  drawTranscript();
});

// A notice that a command raises while it runs is still news when it ends.
let newest = 0;
on("connected", () => (newest = 0));
on("command", ({ id, status }) => {
  if (id > newest) notify("Connected");
  newest = Math.max(id, newest);
  if (status !== "sent") transcript = null;
  drawTranscript();
});

// Trouble stays until the next command, and so do the words that end a sleep.
on("notice", ({ text, is_trouble }) => {
  const isOver = () => !is_trouble && !state.is_asleep && byId("notice").textContent === text;
  setTimeout(() => isOver() && notify("Connected"), NOTICE_MILLIS);
  transcript = null;
  drawTranscript();
  notify(text, is_trouble);
});

on("dictionary", ({ entries, statistics: { prompts, accepted, rescued } }) => {
  byId("statistics").textContent = prompts ? `Offers: ${prompts}. Accepted: ${accepted}. Commands rescued: ${rescued}.` : "When you are misheard and try again, tapsight offers to learn.";
  const item = ({ original, correction, kind, response, verified, uses }) => {
    const about = make("small", {}, [kind, response, verified ? "verified" : "hypothetical", `uses: ${uses}`].join(" · "));
    return make("li", {}, make("span", {}, `${original} → ${correction}`, about), button({ remove: [original, correction] }, { ariaLabel: `Remove ${original} to ${correction}` }, "Remove"));
  };
  redraw(byId("entries"), entries.map(item));
});

on("always", ({ phrases }) => byId("always").replaceChildren(...phrases.map((phrase) => make("li", {}, phrase))));
on("help", () => (byId("help").open = true));

// The text stays in its box unless it has gone.
function onSubmit(form, box, input) {
  byId(form).onsubmit = (event) => {
    event.preventDefault();
    if (byId(box).value && give(input(byId(box).value)) && form !== "draft") byId(box).value = "";
  };
}

onSubmit("compose", "text", (type) => ({ type }));
onSubmit("draft", "draft-text", (send) => ({ send }));
onSubmit("typing", "typed", (text) => (byId("secret").checked ? { secret: text } : { text }));
byId("secret").onchange = ({ target }) => (byId("typed").type = target.checked ? "password" : "text");
byId("mode").onchange = ({ target }) => give({ mode: target.value });
byId("cancel").onclick = () => give({ send: "cancel" });
byId("stop").onclick = () => give({ send: "stop" });

// The first click may have put another button under the pointer, and the first Enter may have moved the focus to one.
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button, #screen") && swallow(event), true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);

connect();
