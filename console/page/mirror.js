// The device's screen: its numbers, what is under the pointer, and the pointer's gestures.

import { byId, give, make, on } from "./link.js";

const HOLD_MILLIS = 500;
// In the page's pixels. A hand that moves less meant to stay.
const SLOP = 8;
// One turn of the wheel, or one flick on a touchpad, sends many events.
const BETWEEN_SCROLLS_MILLIS = 700;

const mirror = byId("screen");
let screen = { width: 1, height: 1, elements: [] };
let overlay = "none";
let targets = [];
let pointer, press, gesture;
let scrolledAt = -Infinity;

function placed(element, [left, top, right, bottom]) {
  const [across, down] = [screen.width, screen.height].map((whole) => (pixels) => `${(100 * pixels) / whole}%`);
  Object.assign(element.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
  return element;
}

function cells([left, top, right, bottom]) {
  const [width, height] = [(right - left) / 3, (bottom - top) / 3];
  return [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => [left + column * width, top + row * height, left + (column + 1) * width, top + (row + 1) * height]));
}

function drawMarks() {
  const { numbers, grid } = overlay;
  const boxes = grid ? cells(grid) : (numbers ?? screen.elements).map((element) => element.box);
  byId("marks").className = numbers || grid ? "loud" : "";
  byId("marks").replaceChildren(...boxes.map((box, at) => placed(make("div", {}, make("b", {}, at + 1)), box)).reverse());
}

function drawPointed() {
  const [x, y] = pointer ?? [];
  const target = targets.find(({ box: [left, top, right, bottom] }) => left <= x && x < right && top <= y && y < bottom);
  byId("outline").hidden = byId("pointed").hidden = !target;
  if (!target) return;
  placed(byId("outline"), target.box);
  byId("pointed").className = y > screen.height / 2 ? "above" : "";
  byId("pointed").firstChild.textContent = [target.label, target.role, ...target.state].filter(Boolean).join(" · ");
  byId("pointed").lastChild.textContent = target.selector;
}

function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = byId("picture").getBoundingClientRect();
  const within = (share, whole) => Math.max(0, Math.min(whole - 1, Math.round(share * whole)));
  return [within((clientX - left) / width, screen.width), within((clientY - top) / height, screen.height)];
}

const isAway = (event, from) => Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > SLOP;

mirror.onpointerdown = (event) => {
  if (event.button !== 0) return;
  [press, gesture] = [{ start: event }, null];
  mirror.setPointerCapture(event.pointerId);
};

mirror.onpointermove = (event) => {
  if (press && isAway(event, press.start)) press.movedAt ??= event.timeStamp;
  pointer = pointOf(event);
  drawPointed();
};

mirror.onpointerup = (event) => {
  if (!press) return;
  const { start, movedAt } = press;
  const [from, to] = [start, event].map(pointOf);
  const isHeld = (movedAt ?? event.timeStamp) - start.timeStamp >= HOLD_MILLIS;
  press = null;
  if (isAway(event, start)) gesture = isHeld ? { drag: [from, to] } : { stroke: [from, to, Math.round(event.timeStamp - start.timeStamp)] };
  else if (isHeld) gesture = { hold: from };
  if (gesture) give(gesture);
};

mirror.onpointercancel = mirror.onpointerleave = () => {
  press = pointer = null;
  drawPointed();
};

// A tap waits for the click, since only that says whether it is the second of two.
mirror.onclick = (event) => {
  const asserts = !byId("scenario").hidden && (event.shiftKey || byId("click").querySelector(":checked").value === "assert");
  if (!gesture) give({ [asserts ? "assert" : "tap"]: pointOf(event) });
  gesture = null;
};

mirror.oncontextmenu = (event) => event.pointerType === "touch" && event.preventDefault();

mirror.onwheel = (event) => {
  const { deltaX, deltaY, timeStamp, ctrlKey } = event;
  if (ctrlKey) return;
  event.preventDefault();
  if (timeStamp - scrolledAt < BETWEEN_SCROLLS_MILLIS || !(deltaX || deltaY)) return;
  scrolledAt = timeStamp;
  give({ wheel: [pointOf(event), Math.abs(deltaX) > Math.abs(deltaY) ? (deltaX > 0 ? "right" : "left") : deltaY > 0 ? "down" : "up"] });
};

on("picture", (jpeg) => {
  URL.revokeObjectURL(byId("picture").src);
  byId("picture").src = URL.createObjectURL(jpeg);
});
on("screen", (event) => {
  screen = event;
  drawMarks();
});
on("state", (event) => {
  overlay = event.overlay;
  drawMarks();
});
on("targets", (event) => {
  targets = event.targets;
  drawPointed();
});
