// The page's link to the session: events in, inputs out. Whatever a screen or a speaker says is set as text.

const RETRY_MILLIS = 1000;
// Two seconds of sound. What waits behind more than this would arrive stale.
const MAX_UNSENT_BYTES = 64000;

const handlers = new Map();
let socket;
// Until then, events tell of the past, and make no sound.
export let isCaughtUp = false;

export const byId = (id) => document.getElementById(id);
export const on = (name, handler) => handlers.set(name, [...(handlers.get(name) ?? []), handler]);
const tell = (name, event) => handlers.get(name)?.forEach((handler) => handler(event));
export const notify = (text, isTrouble) => Object.assign(byId("notice"), { textContent: text, className: isTrouble ? "trouble" : "" });

// Says whether it went.
export function send(data) {
  const isOpen = socket.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_UNSENT_BYTES;
  if (isOpen) socket.send(data);
  return isOpen;
}

export const give = (input) => send(JSON.stringify(input));

export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (input, properties, ...children) => make("button", { type: "button", onclick: () => give(input), ...properties }, ...children);

// Keeps the focus in place when a list is redrawn under it.
export function redraw(list, items) {
  const at = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...items);
  if (at >= 0) (items[Math.min(at, items.length - 1)]?.querySelector("button") ?? byId("text")).focus();
}

async function reconnect() {
  notify("The console has stopped. Trying again…", true);
  const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (answer?.status === 401) notify("The console has a new token. Open the address that it printed.", true);
  else setTimeout(answer ? connect : reconnect, RETRY_MILLIS);
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onclose = reconnect;
  socket.onopen = () => {
    isCaughtUp = false;
    tell("connected");
    notify("Connected");
  };
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) return tell("picture", data);
    const event = JSON.parse(data);
    isCaughtUp ||= event.event === "caught_up";
    tell(event.event, event);
    if (isCaughtUp && event.notes) tell("notes", event.notes);
  };
}
