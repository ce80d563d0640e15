// Reads a synthetic page's labels from its DOM, in the screenshot's pixels.

const pen = document.createElement("canvas").getContext("2d");
const scaled = (box) => box.map((edge) => Math.round(edge * devicePixelRatio * 10) / 10);
const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const all = (selector) => [...document.querySelectorAll(selector)];

// The part of a box that the element's clipping ancestors and the window leave.
function clipped(box, element) {
  let [left, top, right, bottom] = box;
  for (let holder = element; holder; holder = holder.parentElement) {
    if (getComputedStyle(holder).overflow !== "hidden") continue;
    const frame = holder.getBoundingClientRect();
    [left, top] = [Math.max(left, frame.left), Math.max(top, frame.top)];
    [right, bottom] = [Math.min(right, frame.right), Math.min(bottom, frame.bottom)];
  }
  return [left, top, right, bottom];
}

function isOnTop(box, element) {
  return [0.5, 0.2, 0.8].some((share) => {
    const hit = document.elementFromPoint(box[0] + (box[2] - box[0]) * share, (box[1] + box[3]) / 2);
    return hit && (element.contains(hit) || hit.contains(element));
  });
}

function visible(box, element, least) {
  const shown = clipped(box, element);
  return shown[2] - shown[0] >= least && shown[3] - shown[1] >= least && isOnTop(shown, element) ? shown : null;
}

// Each line of a text node as [text, rectangle].
function linesOf(node) {
  const range = document.createRange();
  const lines = [];
  for (const word of node.data.matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    for (const rect of range.getClientRects()) {
      const last = lines.at(-1);
      if (last && Math.abs(last[1][1] - rect.top) < 3) [last[0], last[1][2]] = [last[0] + word[0], rect.right];
      else lines.push([word[0], edges(rect)]);
    }
  }
  return lines;
}

function measureText(found) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    if (element.closest("style,svg,select")) continue;
    const style = getComputedStyle(element);
    pen.font = `${style.fontWeight} 100px ${style.fontFamily}`;
    for (const [text, [left, top, right, bottom]] of linesOf(walker.currentNode)) {
      const ink = pen.measureText(style.textTransform === "uppercase" ? text.toUpperCase() : text);
      const unit = (bottom - top) / (ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent);
      const baseline = top + ink.fontBoundingBoxAscent * unit;
      const box = [left, baseline - ink.actualBoundingBoxAscent * unit, right, baseline + ink.actualBoundingBoxDescent * unit];
      const shown = visible(box, element, 1);
      if (shown) (shown[3] - shown[1] > 0.7 * (box[3] - box[1]) ? found.lines : found.unsure).push(scaled(shown));
    }
  }
}

function measureIcons(found) {
  for (const svg of all("i > svg")) {
    const parts = [...svg.children].map((part) => part.getBoundingClientRect()).filter((r) => r.width || r.height);
    if (!parts.length) continue;
    const extreme = (pick, side) => pick(...parts.map((rect) => rect[side]));
    const box = [extreme(Math.min, "left") - 0.5, extreme(Math.min, "top") - 0.5, extreme(Math.max, "right") + 0.5, extreme(Math.max, "bottom") + 0.5];
    const shown = visible(box, svg.parentElement, 1);
    if (shown && !svg.closest("[data-photo]")) found.icons.push(scaled(shown));
  }
}

globalThis.measure = () => {
  const found = { lines: [], icons: [], unsure: [], targets: [], scrolls: [], zones: [] };
  const whole = (element) => edges(element.getBoundingClientRect());
  measureText(found);
  measureIcons(found);
  for (const element of all("[data-role],[data-photo],[data-scroll]")) {
    const shown = visible(whole(element), element, 9);
    if (!shown) continue;
    const { role, state = "", photo, scroll } = element.dataset;
    if (role) found.targets.push({ box: scaled(shown), role, states: state.split(" ").filter(Boolean) });
    if (photo) found.unsure.push(scaled(shown));
    const overflows = scroll === "upright" ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth;
    if (scroll && overflows) found.scrolls.push({ box: scaled(shown), direction: scroll });
  }
  found.zones = all("[data-zone]").map((element) => ({ box: scaled(whole(element)), zone: element.dataset.zone }));
  return found;
};
