// The demo app's shell. Tests read `state`, which holds everything that the user has done.

import { pages } from "./pages.js";
import { element, iconButton, save, state } from "./ui.js";

function show() {
  const name = state.user ? location.hash.slice(1) || "home" : "signin";
  const page = (pages[name] ?? pages.home)();
  const back = ["home", "signin"].includes(name) ? [] : [iconButton("arrow_back", "Navigate up", () => history.back())];
  state.page = name;
  document.body.classList.toggle("dark", state.settings["Dark theme"]);
  document.querySelector("header").replaceChildren(...back, element("h1", {}, page.title), ...(page.actions ?? []));
  document.querySelector("main").replaceChildren(...page.body);
  save();
}

addEventListener("hashchange", () => {
  show();
  document.querySelector("main").scrollTop = 0;
});
addEventListener("contextmenu", (event) => event.preventDefault());
Object.assign(globalThis, { state, show });
show();
