// What the page says aloud: a few notes for each outcome and, if that is turned on, its words.

import { byId, give, isCaughtUp, notify, on } from "./link.js";

// The room still rings for a moment after the last word.
const ECHO_MILLIS = 250;

let audio;
let isOn = false;
let spokeAt = -Infinity;

export const sound = () => (audio ??= new AudioContext({ sampleRate: 16000 }));

// While this holds, the microphone may be hearing the page, and "say confirm" would confirm.
export function isSpeaking() {
  if (isOn && (speechSynthesis.speaking || speechSynthesis.pending)) spokeAt = performance.now();
  return performance.now() - spokeAt < ECHO_MILLIS;
}

// The latest words replace any that are still being said.
function say(text) {
  if (!isOn || !isCaughtUp) return;
  // Some browsers' voices send the words to a server.
  const voices = speechSynthesis.getVoices();
  const voice = voices.find((each) => each.localService && each.lang.startsWith("en"));
  const complain = () => notify("Nothing can be spoken. Install an English voice on this computer, and click the page once.", true);
  if (!voice && voices.length) return complain();
  // A place in pixels tells a listener nothing.
  const utterance = Object.assign(new SpeechSynthesisUtterance(text.replace(/ at \d+,\d+/g, "")), { lang: "en" }, voice && { voice });
  utterance.onerror = ({ error }) => ["interrupted", "canceled"].includes(error) || complain();
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

function turn(isNowOn) {
  byId("speak").ariaPressed = isOn = isNowOn;
  if (!isOn) speechSynthesis.cancel();
}

on("notes", (notes) =>
  notes.forEach((frequency, at) => {
    const start = sound().currentTime + at * 0.08;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.15 })];
    volume.gain.setTargetAtTime(0, start + 0.03, 0.015);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.12);
  }),
);
on("connected", () => turn(false));
on("speaking", ({ is_on }) => turn(is_on));
on("command", ({ status, detail, choices }) => {
  const opening = { done: "Done: ", failed: "Failed: ", choosing: `Which one? ${choices.map((choice, at) => `${at + 1}: ${choice}. `).join("")}` }[status] ?? "";
  if (status !== "sent") say(opening + detail);
});
on("step", ({ text }) => say(text));
on("prompt", ({ original, correction }) => say(`Learn that ${original} means ${correction}?`));
on("notice", ({ text }) => say(text));

byId("speak").onclick = () => give({ speak: !isOn });
