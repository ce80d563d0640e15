// Reads a page's labels from its DOM, shadow trees included, in the screenshot's pixels.

const pen = document.createElement("canvas").getContext("2d");
const scaled = (box) => box.map((edge) => Math.round(edge * devicePixelRatio * 10) / 10);
const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const whole = (element) => edges(element.getBoundingClientRect());
const area = ([left, top, right, bottom]) => Math.max(0, right - left) * Math.max(0, bottom - top);
const shared = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
const hull = (a, b) => a.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, b[side]));
// From the bottom of the pile to its top.
const ZONES = ["covered", "overlay", "live", "bar", "keyboard"];

const rootsIn = (root) => [root, ...[...root.querySelectorAll("*")].flatMap((each) => (each.shadowRoot ? rootsIn(each.shadowRoot) : []))];
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
const lineage = (element) => (element ? [element, ...lineage(parentOf(element))] : []);
const nearest = (element, selector) => lineage(element).find((each) => each.matches(selector));
const isFarOff = (element) => ((box) => box[1] > innerHeight + 100 || box[3] < -100)(whole(element));

class Page {
  constructor() {
    this.roots = rootsIn(document);
    this.found = { lines: [], icons: [], loose_icons: [], unsure: [], targets: [], maybe_targets: [], tracks: [], scrolls: [], zones: [] };
  }

  all(selector) {
    return this.roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  }

  // A library builds some parts itself, so rules label those by its own selectors.
  label(rules) {
    for (const [selector, { state, ...labels }] of rules) {
      for (const element of this.all(selector)) {
        Object.assign(element.dataset, labels);
        if (state) element.dataset.state = `${element.dataset.state ?? ""} ${state}`;
      }
    }
    const rank = (element) => ZONES.indexOf(element.dataset.zone);
    this.zones = this.all("[data-zone]").filter((each) => area(whole(each))).sort((a, b) => rank(a) - rank(b));
    this.covers = [...this.all("[data-cover]"), ...this.zones.filter((each) => each.dataset.zone !== "covered")];
    this.isModal = this.zones.some((each) => each.dataset.zone === "covered");
  }

  // The part of a box that its clipping ancestors leave, and the share of that which something lies over.
  shown(box, element, least) {
    const holders = lineage(element);
    const drawn = holders.find((each) => getComputedStyle(each).display !== "contents");
    if (!drawn.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
    box = shared(box, [0, 0, innerWidth, innerHeight]);
    for (const holder of holders) {
      const { overflow, position, display } = getComputedStyle(holder);
      if (overflow !== "visible" && !["contents", "inline"].includes(display) && !holder.matches("html,body")) box = shared(box, whole(holder));
      if (position === "fixed") break;
    }
    if (box[2] - box[0] < least || box[3] - box[1] < least) return null;
    const hidden = this.hiddenShare(box, holders);
    return hidden > 0.9 ? null : { box, hidden };
  }

  hiddenShare(box, holders) {
    const above = this.covers.slice(this.covers.findLastIndex((cover) => holders.includes(cover)) + 1);
    return Math.max(0, ...above.map((cover) => area(shared(box, whole(cover))) / area(box)));
  }

  addLine(box, element) {
    const part = this.shown(box, element, 2);
    if (!part) return;
    const isWhole = part.box[3] - part.box[1] > 0.7 * (box[3] - box[1]) && part.hidden < 0.15 && !nearest(element, "[data-photo]");
    (isWhole ? this.found.lines : this.found.unsure).push(scaled(part.box));
  }

  measureText() {
    const joined = new Map();
    for (const root of this.roots) {
      const walker = document.createTreeWalker(root.body ?? root, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const element = parentOf(walker.currentNode);
        if (!element || isFarOff(element) || nearest(element, "style,script,svg,select,textarea,legend,[data-icon]")) continue;
        const line = nearest(element, "[data-line]");
        for (const [text, rect] of linesOf(walker.currentNode)) {
          const box = inkOf(text, getComputedStyle(element), rect);
          if (line) joined.set(line, hull(box, joined.get(line) ?? box));
          else this.addLine(box, element);
        }
      }
    }
    for (const [line, box] of joined) this.addLine(box, line);
    for (const field of this.all("input:not([type=checkbox],[type=radio],[type=range],[type=hidden],[aria-hidden]),textarea,select")) {
      const box = inkInField(field);
      if (box) this.addLine(box, field);
    }
  }

  measureIcons() {
    // A drop-down's arrow is no element, and lies somewhere at its end.
    for (const select of this.all("select:not([multiple],[size])")) {
      const [, top, right, bottom] = whole(select);
      const width = Math.max(19, parseFloat(getComputedStyle(select).paddingRight));
      const part = this.shown([right - width, (top + bottom) / 2 - 6, right - 3, (top + bottom) / 2 + 6], select, 9);
      if (part) this.found[part.hidden ? "unsure" : "loose_icons"].push(scaled(part.box));
    }
    for (const icon of this.all("svg,[data-icon]")) {
      const isOurs = icon.matches("i:not([class]) > svg");
      const parts = isOurs ? [...icon.children].map(whole).filter((box) => box[2] > box[0] || box[3] > box[1]) : [whole(icon)];
      if (!parts.length || nearest(icon, "[data-photo],[data-role=slider]") || nearest(parentOf(icon), "[data-icon]")) continue;
      const part = this.shown(parts.reduce(hull).map((edge, side) => edge + (side < 2 ? -0.5 : 0.5)), parentOf(icon), 1);
      if (!part || !icon.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
      const isMark = nearest(icon, "[data-role=switch],[data-role=checkbox],[data-role=radio]");
      this.found[isMark || part.hidden > 0.15 ? "unsure" : isOurs ? "icons" : "loose_icons"].push(scaled(part.box));
    }
  }

  measureTargets() {
    for (const element of this.all("[data-role],[data-photo],[data-decorated],[data-scroll],[data-track]")) {
      const { role, state = "", photo, decorated, scroll, track } = element.dataset;
      const part = this.shown(whole(element), element, track ? 0.5 : 9);
      if (!part) continue;
      const box = scaled(part.box);
      if (photo || decorated) this.found.unsure.push(box);
      if (this.isModal && !nearest(element, "[data-zone=overlay],[data-zone=live]")) continue;
      if (role === "maybe" || (role && part.hidden > 0.4)) this.found.maybe_targets.push(box);
      else if (role) this.found.targets.push({ box, role, states: state.split(" ").filter(Boolean) });
      const slider = track && nearest(element, "[data-value]");
      if (slider && area(part.box) > 0.55 * area(whole(element))) this.found.tracks.push({ box: scaled(whole(element)), value: Number(slider.dataset.value) });
      const overflows = scroll === "upright" ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth;
      if (scroll && overflows) this.found.scrolls.push({ box, direction: scroll });
    }
    this.found.zones = this.zones.map((element) => ({ box: scaled(whole(element)), zone: element.dataset.zone }));
  }
}

// Each line of a text node as [text, rectangle].
function linesOf(node) {
  const range = document.createRange();
  const lines = [];
  for (const word of node.data.matchAll(/[^\s\u200b-]+-?|-/g)) {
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

function metrics(text, style) {
  pen.font = `${style.fontWeight} 100px ${style.fontFamily}`;
  return pen.measureText(style.textTransform === "uppercase" ? text.toUpperCase() : text);
}

function inkOf(text, style, [left, top, right, bottom]) {
  const ink = metrics(text, style);
  const unit = (bottom - top) / (ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent);
  const baseline = top + ink.fontBoundingBoxAscent * unit;
  return [left, baseline - ink.actualBoundingBoxAscent * unit, right, baseline + ink.actualBoundingBoxDescent * unit];
}

// A field's text is no node, so its place follows from the field's own box.
function inkInField(field) {
  const style = getComputedStyle(field);
  const hint = getComputedStyle(field, "::placeholder");
  const hasHint = field.placeholder && hint.opacity !== "0" && hint.color !== "rgba(0, 0, 0, 0)";
  const text = field.type === "password" ? "•".repeat(field.value.length) : field.value || (hasHint ? field.placeholder : "");
  if (!text.trim()) return null;
  const inset = (side) => parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`]);
  const [left, top, right, bottom] = whole(field).map((edge, at) => edge + inset(["Left", "Top", "Right", "Bottom"][at]) * (at < 2 ? 1 : -1));
  const ink = metrics(text, style);
  const unit = parseFloat(style.fontSize) / 100;
  const height = (ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent) * unit;
  const width = Math.min(right - left, ink.width * unit + text.length * (parseFloat(style.letterSpacing) || 0));
  const start = left + (right - left - width) * ({ center: 0.5, right: 1, end: 1 }[style.textAlign] ?? 0);
  const middle = field.matches("textarea") ? top + (parseFloat(style.lineHeight) || height) / 2 : (top + bottom) / 2;
  return inkOf(text, style, [start, middle - height / 2, start + width, middle + height / 2]);
}

globalThis.finishAnimations = () => {
  for (const animation of rootsIn(document).flatMap((root) => root.getAnimations())) {
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
  }
};

globalThis.measure = (rules = [], page = new Page()) => {
  page.label(rules);
  page.measureText();
  page.measureIcons();
  page.measureTargets();
  return page.found;
};
