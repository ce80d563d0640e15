// Shows the session's events, and sends it what the user does. Whatever a screen or a speaker says is set as text.

const SENT_MILLIS = 1000;
const MOST_BUBBLES = 100;
const CORNERS = { unmatched: "No match", choosing: "Which one?", confirming: "Confirm?", sent: "Command sent", done: "Done", failed: "Failed", cancelled: "Cancelled" };

const byId = (id) => document.getElementById(id);
const bubbles = new Map();
let socket, audio, microphone, prompt;
let screen = { width: 1, height: 1, elements: [] };
let state = { overlay: "none" };

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const send = (data) => socket.readyState === WebSocket.OPEN && socket.send(data);
const give = (input) => send(JSON.stringify(input));
const button = (input, properties, ...children) => make("button", { type: "button", onclick: () => give(input), ...properties }, ...children);
const notify = (text, isTrouble) => Object.assign(byId("notice"), { textContent: text, className: isTrouble ? "trouble" : "" });
const sound = () => (audio ??= new AudioContext({ sampleRate: 16000 }));

function play(notes) {
  notes.forEach((frequency, at) => {
    const start = sound().currentTime + at * 0.08;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.15 })];
    volume.gain.setTargetAtTime(0, start + 0.03, 0.015);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.12);
  });
}

function cells([left, top, right, bottom]) {
  const [width, height] = [(right - left) / 3, (bottom - top) / 3];
  return [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => [left + column * width, top + row * height, left + (column + 1) * width, top + (row + 1) * height]));
}

function drawMarks() {
  const { numbers, grid } = state.overlay;
  const marks = (grid ? cells(grid) : (numbers ?? screen.elements).map((element) => element.box)).map(([left, top, right, bottom], at) => {
    const [across, down] = [screen.width, screen.height].map((whole) => (pixels) => `${(100 * pixels) / whole}%`);
    const mark = make("div", {}, make("b", {}, at + 1));
    Object.assign(mark.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
    return mark;
  });
  byId("marks").className = numbers || grid ? "loud" : "";
  byId("marks").replaceChildren(...marks.reverse());
}

// "Command sent" stands for a second, and then gives way to the prompt or the outcome.
function drawCorner(bubble) {
  const { corner, id, sentAt } = bubble;
  const left = sentAt + SENT_MILLIS - performance.now();
  if (left > 0) {
    corner.textContent = CORNERS.sent;
    setTimeout(() => drawCorner(bubble), left + 1);
  } else if (prompt?.command !== id) {
    corner.textContent = bubble.lesson ?? CORNERS[bubble.status];
  } else if (!corner.contains(prompt.element)) {
    corner.replaceChildren(prompt.element);
  }
}

// Keeps the focus in place when a list is redrawn under it.
function redraw(list, items) {
  const at = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...items);
  if (at >= 0) (items[Math.min(at, items.length - 1)]?.querySelector("button") ?? byId("text")).focus();
}

const handlers = {
  screen(event) {
    screen = event;
    drawMarks();
    const item = ({ phrase, number }) => make("li", {}, button({ send: phrase }, {}, make("b", { ariaHidden: "true" }, number), phrase));
    redraw(byId("commands"), event.commands.filter(({ action }) => action !== "long_press").map(item));
  },

  state(event) {
    if (event.draft !== state.draft && (event.draft || state.draft)) byId("text").value = event.draft ?? "";
    state = event;
    document.querySelector(`[value=${event.mode}]`).checked = true;
    byId("cancel").hidden = !event.draft;
    byId("record").ariaPressed = event.is_recording;
    if (event.is_asleep || event.is_dictating) handlers.transcript({ text: event.is_asleep ? "Asleep" : "Dictating…" });
    drawMarks();
  },

  transcript: ({ text, is_final }) => Object.assign(byId("transcript"), { textContent: text, className: is_final ? "final" : "" }),

  command({ id, heard, status, detail, choices }) {
    if (!bubbles.has(id)) {
      const [corner, about, answers] = [make("div", { className: "corner" }), make("p", { className: "detail" }), make("div", { className: "answers" })];
      const item = make("li", {}, make("div", { className: "top" }, make("span", { className: "heard" }, heard || "Click"), corner), about, answers);
      bubbles.set(id, { id, item, corner, about, answers });
      byId("bubbles").prepend(item);
      byId("bubbles").children[MOST_BUBBLES]?.remove();
      bubbles.delete(id - MOST_BUBBLES);
    }
    const bubble = Object.assign(bubbles.get(id), { status }, status === "sent" && { sentAt: performance.now() });
    const answers = status === "confirming" ? [["confirm", "Confirm"], ["cancel", "Cancel"]] : choices.map((choice, at) => [`${at + 1}`, `${at + 1}. ${choice}`]);
    bubble.item.className = status;
    bubble.about.textContent = detail;
    bubble.answers.replaceChildren(...answers.map(([words, label]) => button({ send: words }, {}, label)));
    drawCorner(bubble);
  },

  prompt({ command, original, correction }) {
    const answer = (learns, sign, ariaLabel, key) => button({ answer: learns }, { ariaLabel, title: `${ariaLabel} (${key})`, ariaKeyShortcuts: key }, sign);
    const about = { className: "prompt", role: "group", ariaLabel: `Learn that “${original}” means “${correction}”?` };
    prompt = { command, element: make("div", about, make("span", {}, `🧠 “${original}” means this?`), answer(true, "✓", "Learn", "Alt+Y"), answer(false, "✗", "Do not learn", "Alt+N")) };
    if (bubbles.has(command)) drawCorner(bubbles.get(command));
  },

  answered({ command, response }) {
    if (prompt?.element.contains(document.activeElement)) byId("text").focus();
    prompt = null;
    if (bubbles.has(command)) drawCorner(Object.assign(bubbles.get(command), response === "accepted" && { lesson: "Learned" }));
  },

  dictionary({ entries, statistics: { prompts, accepted, rescued } }) {
    byId("statistics").textContent = prompts ? `Offers: ${prompts}. Accepted: ${accepted}. Commands rescued: ${rescued}.` : "When you are misheard and try again, tapsight offers to learn.";
    const item = ({ original, correction, kind, response, verified, uses }) => {
      const about = make("small", {}, [kind, response, verified ? "verified" : "hypothetical", `uses: ${uses}`].join(" · "));
      return make("li", {}, make("span", {}, `${original} → ${correction}`, about), button({ remove: [original, correction] }, { ariaLabel: `Remove ${original} to ${correction}` }, "Remove"));
    };
    redraw(byId("entries"), entries.map(item));
  },

  scenario({ yaml }) {
    byId("scenario").hidden = false;
    byId("scenario").querySelector("pre").textContent = yaml;
    byId("scenario").querySelector("a").href = URL.createObjectURL(new Blob([yaml], { type: "text/yaml" }));
  },

  always: ({ phrases }) => byId("always").replaceChildren(...phrases.map((phrase) => make("li", {}, phrase))),
  help: () => (byId("help").open = true),
  notice: ({ text, is_trouble }) => notify(text, is_trouble),
};

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onopen = () => notify("Connected");
  socket.onclose = () => [notify("The console has stopped. Trying again…", true), setTimeout(connect, 1000)];
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) {
      URL.revokeObjectURL(byId("picture").src);
      byId("picture").src = URL.createObjectURL(data);
      return;
    }
    const event = JSON.parse(data);
    handlers[event.event]?.(event);
    play(event.notes ?? []);
  };
}

async function listen(isOn) {
  microphone?.stream.getTracks().forEach((track) => track.stop());
  microphone?.node.port.close();
  microphone = null;
  try {
    if (isOn) {
      await sound().audioWorklet.addModule(`microphone.js${location.search}`);
      const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, noiseSuppression: false, autoGainControl: false } });
      microphone = { stream, node: new AudioWorkletNode(audio, "microphone", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" }) };
      microphone.node.port.onmessage = ({ data }) => send(data);
      audio.createMediaStreamSource(stream).connect(microphone.node);
      audio.resume();
    } else {
      send(new Int16Array());
    }
  } catch (error) {
    notify(`The microphone cannot be used (${error.message}). Allow it in the address bar.`, true);
  }
  byId("microphone").ariaPressed = Boolean(microphone);
}

byId("microphone").onclick = () => listen(!microphone);
byId("mode").onchange = ({ target }) => give({ mode: target.value });
byId("record").onclick = () => give({ record: !state.is_recording });
byId("cancel").onclick = () => give({ send: "cancel" });
byId("compose").onsubmit = (event) => {
  event.preventDefault();
  give({ send: byId("text").value });
  byId("text").value = "";
};
byId("screen").onclick = ({ clientX, clientY }) => {
  const { left, top, width, height } = byId("picture").getBoundingClientRect();
  give({ tap: [((clientX - left) / width) * screen.width, ((clientY - top) / height) * screen.height].map(Math.round) });
};
addEventListener("keydown", ({ altKey, code }) => prompt && altKey && ["KeyY", "KeyN"].includes(code) && give({ answer: code === "KeyY" }));
connect();
// Once the microphone has been allowed, a visit needs no hands.
navigator.permissions.query({ name: "microphone" }).then((permission) => permission.state === "granted" && listen(true), () => {});
