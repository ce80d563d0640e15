// The scenario's steps, each of which can be edited, played and removed.

import { button, byId, give, make, on, redraw } from "./link.js";

const card = byId("scenario");
let isRecording = false;

function step(yaml, at, replacing) {
  const number = at + 1;
  const text = make("textarea", { value: yaml, rows: 1, spellcheck: false, ariaLabel: `Step ${number}` });
  text.onchange = () => give({ scenario: { rewrite: [number, text.value] } });
  text.onkeydown = (event) => {
    if (event.key === "Escape") text.value = yaml;
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      text.nextSibling.focus();
    }
  };
  const order = (name, sign, verb) => button({ scenario: { [name]: number } }, { ariaLabel: `${verb} step ${number}`, title: `${verb} step ${number}` }, sign);
  return make("li", { className: number === replacing ? "replacing" : "" }, make("b", { ariaHidden: "true" }, number), text, order("play", "▶", "Play"), order("remove", "✕", "Remove"));
}

on("connected", () => (card.hidden = true));

on("state", ({ is_recording }) => {
  isRecording = is_recording;
  Object.assign(byId("record"), { ariaPressed: isRecording, textContent: isRecording ? "Finish the scenario" : "Record a scenario" });
  byId("continue").hidden = isRecording;
  if (!isRecording) card.querySelector("[value=act]").checked = true;
});

on("recording", ({ steps, yaml, variables, replacing }) => {
  const [link, hasGrown] = [card.querySelector("a"), steps.length > byId("steps").children.length];
  card.hidden = false;
  redraw(byId("steps"), steps.map((each, at) => step(each, at, replacing)));
  if (hasGrown) byId("steps").scrollTop = byId("steps").scrollHeight;
  byId("variables").textContent = variables.length ? `Run it with ${variables.map((name) => `-e ${name}=…`).join(" ")}` : "";
  card.querySelector("pre").textContent = yaml;
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([yaml], { type: "text/yaml" }));
});

byId("record").onclick = () => give({ scenario: isRecording ? "finish" : "begin" });
byId("play").onclick = () => give({ scenario: { play_from: 1 } });
card.querySelectorAll("[data-order]").forEach((each) => (each.onclick = () => give({ scenario: each.dataset.order })));
