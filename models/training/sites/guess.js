// Works out what each part of a foreign page is, and marks it as measure.js expects. What is doubtful is marked so.
/* global Page, area, shared, whole, lineage */

const TOGGLE = "input[type=checkbox],input[type=radio]";
const FIELD = "input:not([type=checkbox],[type=radio],[type=range],[type=hidden],[type=button],[type=submit],[type=reset],[type=file],[type=color],[type=image]),textarea";
const PRESSABLE = "a[href],button,select,summary,input,[onclick],[role=button],[role=tab],[role=menuitem],[role=option]";
const TAB = "[role=tab],[class*=tabs] a,[class*=pills] a,[class*=tabbar] a,[class*=navbar__] ,.uk-tab a,.tabular .item";
const CURRENT = "[aria-selected=true],[aria-current],.active,.is-active,.uk-active,[class*=--on]";

const style = (element, part) => getComputedStyle(element, part);
const opacityOf = (colour) => (/^rgba|\//.test(colour) ? Number(colour.match(/[\d.]+(?=\))/)[0]) : 1);
const paint = (element) => (style(element).backgroundImage.includes("gradient") ? 1 : opacityOf(style(element).backgroundColor)) * style(element).opacity;
const sides = (element) => ((box) => [box[2] - box[0], box[3] - box[1]])(whole(element));
const inView = (element) => area(shared(whole(element), [0, 0, innerWidth, innerHeight]));
const isSeen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && Math.min(...sides(element)) > 3;
const isFramed = (element) => paint(element) > 0.05 || parseFloat(style(element).borderBottomWidth) > 0;
const drawnBeside = (element) => ["::before", "::after"].map((part) => style(element, part).content).filter((content) => !["none", "normal"].includes(content));
const chance = (probability) => Math.random() < probability;
const pick = (among) => among[Math.floor(Math.random() * among.length)];
const shownElements = () => [...document.body.querySelectorAll("*")].filter((each) => inView(each) && !each.ownerSVGElement);
const floats = (element) => ["fixed", "absolute"].includes(style(element).position);
const panels = () => shownElements().filter((each) => inView(each) > 6000 && isSeen(each) && paint(each) > 0.9 && lineage(each).slice(0, 4).some(floats));

function isIcon(element) {
  const { fontFamily, backgroundImage, maskImage } = style(element);
  if (element.children.length || Math.max(...sides(element)) > 64 || element.matches("input,select,textarea")) return false;
  if (element.textContent.trim()) return /icons/i.test(fontFamily);
  return drawnBeside(element).some((content) => /[\ue000-\uf8ff]/.test(content)) || /svg/.test(backgroundImage + maskImage);
}

function markPicture(element) {
  const isLarge = element.matches("svg") && Math.max(...sides(element)) > 48;
  const hasBackground = style(element).backgroundImage.includes("url") && !element.matches("html,body,input,select");
  if (isIcon(element)) element.dataset.icon = 1;
  else if (isLarge || element.matches("img,canvas,video,iframe,[contenteditable]") || (hasBackground && !element.innerText?.trim())) element.dataset.photo = 1;
  else if (drawnBeside(element).length && sides(element)[1] < 70) element.dataset.decorated = 1;
}

function markToggle(input) {
  const label = input.labels?.[0] ?? input.parentElement.querySelector("label");
  const holder = input.parentElement;
  const shown = holder.querySelectorAll("input").length === 1 && sides(holder)[1] < 72 && isSeen(holder) ? holder : isSeen(input) ? input : label;
  if (!shown) return;
  const names = `${input.className} ${holder.className} ${label?.className} ${input.getAttribute("role")} ${shown.innerHTML.match(/class="[^"]*"/g)}`;
  const isButton = /btn|button|group|image|color|star|rating|slider/.test(names.replace(/form-group/g, ""));
  const role = /switch|toggle|lever/.test(names) ? "switch" : input.type;
  const state = `${input.checked ? "checked" : ""} ${input.disabled ? "disabled" : ""} maybe_selected`;
  Object.assign(shown.dataset, isButton ? { role: "maybe" } : { role, state });
}

function markField(input) {
  const fits = (each) => sides(each)[1] < sides(input)[1] + 24 && each.querySelectorAll("input,select,button").length < 2;
  const frame = [input, input.parentElement].find((each) => fits(each) && isFramed(each)) ?? input;
  const isPlain = !input.readOnly && !/date|time|month|week/.test(input.type);
  Object.assign(frame.dataset, isPlain ? { role: "field", state: input.disabled ? "disabled" : "" } : { role: "maybe" });
}

function roleOf(element) {
  const [width, height] = sides(element);
  const icons = [...element.querySelectorAll("[data-icon]")].map((icon) => icon.innerText).join("");
  const hasText = !element.dataset.icon && (element.innerText ?? element.value ?? "").trim().length + (element.value?.length ?? 0) > icons.length;
  if (element.matches(TAB) && height < 80 && width < 0.6 * innerWidth) return "tab";
  if (!hasText) return element.querySelector("img") ? "image|icon" : Math.max(width, height) < 72 ? "icon" : "image|button|icon";
  if (element.matches("select,input") || (/btn|button/.test(element.getAttribute("class")) && isFramed(element))) return "button";
  if (style(element).display === "inline") return isFramed(element) ? "button" : "link";
  return width > 180 && height > 30 ? "row|button" : "button|link|row|tab";
}

function markPressable(element) {
  const role = roleOf(element);
  const isCurrent = element.matches(CURRENT) || (element.parentElement.matches("li") && element.parentElement.matches(CURRENT));
  const isOff = element.matches(":disabled,.disabled,[aria-disabled=true],[class*=_disabled]") || element.parentElement.matches("li.disabled");
  const state = `${isCurrent ? (role === "tab" ? "selected" : "maybe_selected") : ""} ${isOff ? "disabled" : ""}`;
  // Its icon is drawn by some other means, such as three bars.
  if (role === "icon" && !element.dataset.icon && !element.querySelector("svg,[data-icon]")) element.dataset.decorated = 1;
  // A link that runs on in the next line has no box of its own.
  const isBroken = element.getClientRects()[0].left > whole(element)[0] + 2;
  Object.assign(element.dataset, sides(element)[1] > 260 || isBroken ? { role: "maybe" } : { role, state });
}

function markControls(elements) {
  for (const input of document.querySelectorAll(TOGGLE)) if (inView(input.parentElement)) markToggle(input);
  // A link that has no size of its own may still draw an icon, somewhere in its holder.
  for (const link of document.querySelectorAll("a[href]")) {
    if (link.checkVisibility() && !area(whole(link)) && drawnBeside(link).length) Object.assign(link.parentElement.dataset, { role: "maybe", decorated: 1 });
  }
  for (const element of elements.filter(isSeen)) {
    const points = style(element).cursor === "pointer" && style(element.parentElement).cursor !== "pointer";
    if (element.dataset.role || element.matches(TOGGLE)) continue;
    if (element.matches(FIELD)) markField(element);
    else if (element.matches("[type=range],[type=file],[type=color],[contenteditable],[class*=slider],[class*=noUi],.irs")) element.dataset.role = "maybe";
    else if (element.parentElement.closest("[data-role]:not([data-role^=row],[data-role=maybe])")) continue;
    else if (element.matches(PRESSABLE)) markPressable(element);
    // A demo's rows lead nowhere, though an app's would. A table's cells are plain text, or they pass for fields.
    else if (points || (element.matches("[class*=list-group-item],[class*=list-item],.weui-cell") && sides(element)[1] < 130)) element.dataset.role = "maybe";
  }
}

const stackAt = (x, y) => document.elementsFromPoint(Math.min(x, innerWidth - 1), Math.min(y, innerHeight - 1));

// A foreign page does not say what lies over what, so the browser is asked.
class ForeignPage extends Page {
  hiddenShare([left, top, right, bottom], holders) {
    const isCovered = ([across, down]) => {
      const stack = stackAt(left + across * (right - left), top + down * (bottom - top));
      const depth = stack.findIndex((each) => holders.includes(each));
      return stack.slice(0, depth).some((each) => !holders[0].contains(each) && (paint(each) > 0.9 || each.matches("img")) && isSeen(each));
    };
    return [[0.08, 0.5], [0.5, 0.2], [0.5, 0.8], [0.92, 0.5]].filter(isCovered).length / 4;
  }
}

// Null until something is touched.
let panelsBefore = null;

// A dialog, drawer or menu: the largest panel that the last touch opened and that is on top. Returns it, if any.
function markOverlay() {
  if (!panelsBefore) return null;
  const isOnTop = (panel) => ((box) => panel.contains(stackAt((box[0] + box[2]) / 2, (box[1] + box[3]) / 2).find((each) => paint(each) > 0.2 && isSeen(each))))(shared(whole(panel), [0, 0, innerWidth, innerHeight]));
  const [panel] = panels().filter((each) => !panelsBefore.includes(each) && isOnTop(each)).sort((a, b) => inView(b) - inView(a));
  if (!panel || inView(panel) > 0.92 * innerWidth * innerHeight) return null;
  // A dialog's header and footer may be painted apart from its body.
  return lineage(panel).slice(0, 3).findLast((each) => inView(each) >= inView(panel) && inView(each) < 1.6 * inView(panel) && sides(each)[0] < sides(panel)[0] + 6) ?? panel;
}

// Scrolls, and changes what a user or the app might have: texts, ticks and what is disabled.
globalThis.vary = ([texts, isFirstView]) => {
  const scroller = [document.scrollingElement, ...shownElements().filter((each) => /auto|scroll|hidden/.test(style(each).overflowY) && sides(each)[0] > 0.7 * innerWidth)]
    .sort((a, b) => b.scrollHeight - b.clientHeight - a.scrollHeight + a.clientHeight)[0];
  const control = pick([...document.querySelectorAll(`${FIELD},${TOGGLE},button,select,${TAB}`)].filter(isSeen));
  if (isFirstView && chance(0.6)) scroller.scrollTo({ top: 0, behavior: "instant" });
  else if (control && chance(0.6)) control.scrollIntoView({ block: pick(["center", "center", "end"]), behavior: "instant" });
  else scroller.scrollTo({ top: chance(0.5) ? 0 : Math.random() * scroller.scrollHeight, behavior: "instant" });
  for (const field of document.querySelectorAll(FIELD)) {
    if (/text|email|search|password/.test(field.type) && chance(0.4)) {
      field.value = chance(0.3) ? "" : pick(texts);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  if (!document.querySelector(".mdl-layout")) for (const toggle of document.querySelectorAll(TOGGLE)) toggle.checked = chance(0.5);
  for (const button of shownElements().filter((each) => each.matches("button") && each.innerText.trim() && isFramed(each) && chance(0.12))) {
    button.disabled = true;
    button.style.opacity = 0.35 + 0.3 * Math.random();
  }
  if (chance(0.15)) pick(shownElements().filter((each) => each.matches(FIELD)))?.focus({ preventScroll: true });
  panelsBefore = null;
};

// Touches something that should open a menu, a drawer or a dialog.
globalThis.openSomething = () => {
  const opens = /dropdown|modal|dialog|offcanvas|drawer|sidebar|sidenav|menu|toggler|burger|bars|popup|panel|haspopup|show-|sheet/i;
  const openers = shownElements().filter((each) => isSeen(each) && sides(each)[1] < 70 && (each.matches(PRESSABLE) || style(each).cursor === "pointer"));
  const stays = (each) => !/\.html|^http/.test(each.closest("a")?.getAttribute("href") ?? "");
  const opener = pick(openers.filter((each) => stays(each) && opens.test(each.cloneNode().outerHTML) && each.click && each.contains(stackAt(whole(each)[0] + 5, whole(each)[1] + 5)[0])));
  panelsBefore = opener && panels();
  opener?.click();
  return Boolean(opener);
};

globalThis.measureForeign = () => {
  for (const element of document.querySelectorAll("*")) {
    for (const key of ["role", "state", "icon", "photo", "decorated", "zone", "scroll", "track"]) delete element.dataset?.[key];
  }
  const elements = shownElements();
  elements.forEach(markPicture);
  markControls(elements);
  const everythingHit = Object.assign(document.createElement("style"), { textContent: "*{pointer-events:auto!important}" });
  document.head.append(everythingHit);
  const overlay = markOverlay();
  if (overlay) [overlay.dataset.zone, document.documentElement.dataset.zone] = ["overlay", "covered"];
  const found = globalThis.measure([], new ForeignPage());
  everythingHit.remove();
  const screen = [0, 0, innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
  if (overlay) found.zones = [{ box: screen, zone: "covered" }, ...found.zones.filter((each) => each.zone === "overlay")];
  const hasScrim = elements.some((each) => inView(each) > 0.9 * innerWidth * innerHeight && floats(each) && isSeen(each) && paint(each) > 0.1 && paint(each) < 0.9);
  return hasScrim && !overlay ? null : found;
};
