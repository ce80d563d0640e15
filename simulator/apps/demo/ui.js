// The demo app's state and widgets.

export const state = JSON.parse(localStorage.getItem("state")) ?? {
  user: null,
  lists: ["Rent", "Groceries", "Travel"],
  settings: { "Dark theme": false, Notifications: true, "Sync over Wi-Fi only": false },
  profile: {},
  score: 0,
  events: [],
};

export const save = () => localStorage.setItem("state", JSON.stringify(state));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const icon = (name) => element("i", { style: `--shape: url(/system-icons/${name}.svg)` });
export const button = (text, onclick, properties = {}) => element("button", { onclick, ...properties }, text);

export function iconButton(name, ariaLabel, action) {
  const onclick = (event) => {
    event.stopPropagation();
    action();
  };
  return button(icon(name), onclick, { className: "icon", ariaLabel });
}

export function row(title, { subtitle, start, end = [], tag = "div", ...properties }) {
  const text = element("span", {}, title, ...(subtitle ? [element("small", {}, subtitle)] : []));
  return element(tag, { className: "row", role: "button", ...properties }, ...(start ? [icon(start)] : []), text, ...end);
}

export const field = (caption, properties) => element("label", { className: "field" }, caption, element("input", { spellcheck: false, ...properties }));

let toastTimer;

// Records what was done, and says so for a moment.
export function report(text) {
  state.events.push(text);
  save();
  const toast = Object.assign(document.querySelector("output"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 1500);
}

export function confirm(title, message, verb, action) {
  const dialog = document.querySelector("dialog");
  const answer = (text, then) => button(text, () => [dialog.close(), then?.()], { className: "plain" });
  dialog.replaceChildren(element("h2", {}, title), element("p", {}, message), element("div", {}, answer("Cancel"), answer(verb, action)));
  dialog.showModal();
}
