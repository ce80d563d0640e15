// Twenty faults for a copy of the demo app. `scripts/score-findings` lists what the explorer should say of each.

import { pages } from "./pages.js";
import { button, element, field, iconButton, report, row } from "./ui.js";

const text = (words, style = "") => element("p", { style }, words);
const section = (...parts) => element("section", {}, ...parts);
const link = (title) => row(title, { onclick: () => (location.hash = title.toLowerCase()) });
const page = (title, ...body) => (pages[title.toLowerCase()] = () => ({ title, body: body.map((part) => part()) }));

function spoil(name, change) {
  const sound = pages[name];
  pages[name] = () => {
    const made = sound();
    change(made);
    return made;
  };
}

spoil("home", ({ body }) => {
  body[0].append(text("Last sync: null"));
  body.push(...["Offers", "Inbox", "Help"].map(link));
});
spoil("orders", ({ body }) => (body[2].lastChild.textContent = "$NaN"));
spoil("lists", ({ body, actions }) => {
  actions.push(iconButton("refresh", "Refresh", () => {}));
  body.unshift(section(text("You have {{count}} lists")));
});
spoil("profile", ({ body }) => body[0].prepend(text("Member since undefined")));
spoil("settings", ({ body }) => {
  const stuck = element("input", { type: "checkbox", role: "switch", onclick: (event) => event.preventDefault() });
  body.unshift(row("Automatic updates", { tag: "label", end: [stuck] }), row("settings.privacy.title", {}), ...["Licences", "Backups", "Feedback"].map(link));
});
spoil("diagnostics", ({ body }) => {
  const answer = text("");
  body[0].append(button("Test the network"), button("Check the server", () => (answer.textContent = "TypeError: Failed to fetch")), answer);
});

function ring() {
  const made = element("div", { style: "width: 44px; height: 44px; margin: 200px auto; border: 4px solid var(--primary); border-top-color: transparent; border-radius: 50%" });
  made.animate({ rotate: ["0deg", "360deg"] }, { duration: 1100, iterations: Infinity });
  return made;
}

const narrow = (label, overflow) => button(label, () => report("Noted"), { style: `width: 150px; padding: 0 0 0 20px; white-space: nowrap; overflow: hidden; text-overflow: ${overflow}` });
// As with Android's `adjustNothing`, the page does not slide up for the keyboard.
const rigid = () => element("style", {}, "html { translate: none !important }");
const pinned = (caption) => element("div", { style: "position: fixed; inset: auto 24px 24px" }, rigid(), field(caption, {}));

page("Offers");
page("Licences");
page("Inbox", ring);
page("Backups", () => section(text("Your saved copies"), text("Loading…"), text("Copies are kept for a month"), text("Opening hours are nine to five"), text("Closed on public holidays", "margin: -31px 0 0 110px")));
page(
  "Help",
  () => section(text("Our support team answers within two working days, except during the holidays", "white-space: nowrap; margin-right: -24px; overflow: hidden")),
  () => section(narrow("Download the whole manual", "clip"), narrow("Read the documentation", "ellipsis")),
  () => pinned("Question"),
);
page(
  "Feedback",
  () => section(text("Tell us what you think"), element("h2", {}, "Rate this version"), text("Five stars is the best", "margin: -46px 0 0 90px")),
  () => pinned("Comment"),
);
