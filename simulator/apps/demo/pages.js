// Each page of the demo app: a title, a body, and perhaps actions for the app bar.

import { game } from "./game.js";
import { button, confirm, element, field, iconButton, report, row, save, state } from "./ui.js";

const ORDER_COUNT = 220;
const go = (page) => () => (location.hash = page);
const change = (action) => () => [action(), globalThis.show()];
const value = (id) => document.getElementById(id).value;

function signin() {
  const problem = element("p", { role: "alert" });
  const submit = () => {
    if (value("email").includes("@") && value("password") === "open sesame") change(() => (state.user = value("email")))();
    else problem.textContent = "Wrong email or password";
  };
  const form = [
    element("p", {}, "Use any email address. The password is open sesame."),
    field("Email", { id: "email" }),
    field("Password", { id: "password", type: "password", onkeyup: (event) => event.key === "Enter" && submit() }),
    button("Sign in", submit, { id: "sign_in" }),
    problem,
  ];
  return { title: "Welcome", body: [element("section", {}, ...form)] };
}

function home() {
  const entries = [
    ["Orders", "A long list", "receipt", "orders"],
    ["Lists", "Rows with icon buttons", "list", "lists"],
    ["Profile", "A form to fill in", "person", "profile"],
    ["Game", "Drawn on a canvas", "sports_esports", "game"],
    ["Diagnostics", "Things that go wrong", "bug_report", "diagnostics"],
  ];
  return {
    title: "Demo",
    actions: [iconButton("search", "Search", () => report("Nothing to search")), iconButton("settings", "Settings", go("settings")), iconButton("more_vert", "More options", () => report("No more options"))],
    body: [element("section", {}, element("p", {}, `Signed in as ${state.user}`)), ...entries.map(([title, subtitle, start, page]) => row(title, { subtitle, start, onclick: go(page) }))],
  };
}

function orders() {
  const order = (number) => {
    const done = (verb) => () => report(`${verb} order ${number}`);
    return row(`Order ${number}`, { end: [element("small", {}, `$${(number * 3.7).toFixed(2)}`)], onclick: done("Opened"), oncontextmenu: done("Held"), ondblclick: done("Starred") });
  };
  return { title: "Orders", body: Array.from({ length: ORDER_COUNT }, (_, index) => order(index + 1)) };
}

function lists() {
  const entry = (name) => {
    const remove = change(() => (state.lists = state.lists.filter((other) => other !== name)));
    const end = [
      iconButton("edit", "Edit", () => report(`Editing ${name}`)),
      iconButton("delete", "Delete", () => confirm(`Remove ${name}?`, "This cannot be undone.", "Remove", remove)),
    ];
    return row(name, { end, onclick: () => report(`Opened ${name}`) });
  };
  const add = change(() => state.lists.unshift(`List ${state.lists.length + 1}`));
  return { title: "Lists", actions: [iconButton("add", "Add", add)], body: state.lists.map(entry) };
}

function profile() {
  const formatPhone = ({ target }) => (target.value = target.value.replace(/\D/g, "").replace(/^(\d{3})(\d{1,3})(\d*)/, (_, area, first, rest) => `(${area}) ${first}${rest && `-${rest}`}`));
  const digits = [1, 2, 3, 4].map((place) => element("input", { id: `code${place}`, maxLength: 1, oninput: ({ target }) => target.value && target.nextSibling?.focus() }));
  const news = element("input", { id: "news", type: "checkbox", checked: Boolean(state.profile.news) });
  const submit = () => {
    state.profile = { name: value("name"), phone: value("phone"), note: value("note"), code: digits.map((digit) => digit.value).join(""), news: news.checked };
    report("Profile saved");
  };
  const form = [
    field("Name", { id: "name", value: state.profile.name ?? "" }),
    field("Phone", { id: "phone", value: state.profile.phone ?? "", oninput: formatPhone }),
    element("div", { className: "field" }, "Code", element("div", { className: "code" }, ...digits)),
    element("label", { className: "choice" }, news, "Send me news"),
    element("p", { style: "height: 120px" }, "Nothing here leaves the phone."),
    field("Note", { id: "note", placeholder: "Anything else", value: state.profile.note ?? "" }),
    button("Save", submit, { id: "save" }),
  ];
  return { title: "Profile", body: [element("section", {}, ...form)] };
}

function settings() {
  const toggle = ([name, checked]) => row(name, { tag: "label", end: [element("input", { type: "checkbox", role: "switch", checked, onchange: change(() => (state.settings[name] = !checked)) })] });
  const leave = change(() => [(state.user = null), history.back()]);
  const erase = () => [report("Account deleted"), leave()];
  const account = [
    row("Sign out", { onclick: leave }),
    row("Delete account", { onclick: () => confirm("Delete your account?", "All your lists will be erased.", "OK", erase) }),
  ];
  return { title: "Settings", body: [...Object.entries(state.settings).map(toggle), ...account] };
}

function diagnostics() {
  const crash = () => globalThis.android.crash("java.lang.IllegalStateException: the report has no rows\n\tat dev.tapsight.demo.Report.export(Report.kt:42)");
  const body = [button("Ping", () => report("Pong"), { id: "ping" }), button("Export report", crash), button("Upload logs", null, { disabled: true })];
  return { title: "Diagnostics", body: [element("section", {}, ...body)] };
}

export const pages = { signin, home, orders, lists, profile, settings, diagnostics, game: () => ({ title: "Game", body: [game(state, save)] }) };
