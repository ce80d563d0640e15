// The microphone: its sound goes to the session, and its level and troubles to the page.

import { byId, send } from "./link.js";
import { isSpeaking, sound } from "./speaking.js";

// Of 32,767. Even a quiet room is louder, so a microphone that stays under this is muted or dead.
const SILENT_PEAK = 4;
const SILENT_MILLIS = 4000;
const QUIETEST_DECIBELS = 60;

let microphone, heardAt;

function warn(text) {
  // A screen reader repeats a status that is set again.
  if (byId("hearing").textContent !== text) byId("hearing").textContent = text;
}

function take(samples) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  if (peak >= SILENT_PEAK) heardAt = performance.now();
  byId("level").value = Math.max(0, 1 + (20 * Math.log10(peak / 32767)) / QUIETEST_DECIBELS);
  send(isSpeaking() ? samples.fill(0) : samples);
}

function check() {
  if (!microphone) return;
  if (sound().state !== "running") warn("The browser has paused the microphone. Click the page once.");
  else warn(performance.now() - heardAt > SILENT_MILLIS ? "The microphone is silent. It may be muted, or not the one that you mean." : "");
}

async function open() {
  await sound().audioWorklet.addModule(`microphone.js${location.search}`);
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, noiseSuppression: false, autoGainControl: false } });
  const node = new AudioWorkletNode(sound(), "microphone", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  node.port.onmessage = ({ data }) => take(data);
  stream.getTracks()[0].onended = () => listen(false).then(() => warn("The microphone has gone. Plug it in, and press Microphone."));
  sound().createMediaStreamSource(stream).connect(node);
  sound().resume();
  heardAt = performance.now();
  return { stream, node };
}

function close() {
  microphone?.stream.getTracks().forEach((track) => track.stop());
  microphone?.node.port.close();
  microphone = null;
}

async function listen(isOn) {
  warn("");
  try {
    const opened = isOn ? await open() : null;
    close();
    microphone = opened;
    if (!isOn) send(new Int16Array());
  } catch ({ name, message }) {
    warn(name === "NotAllowedError" ? "The microphone was refused. Allow it in the address bar." : `The microphone cannot be used (${message}). Plug one in, or close what is using it.`);
  }
  byId("microphone").ariaPressed = Boolean(microphone);
  byId("level").hidden = !microphone;
}

setInterval(check, 500);
addEventListener("click", () => microphone && sound().resume());
byId("microphone").onclick = () => listen(!microphone);
// Once the microphone has been allowed, a visit needs no hands.
navigator.permissions.query({ name: "microphone" }).then(({ state }) => state !== "prompt" && listen(true), () => {});
