// Breaks one thing of the demo app wherever it shows, before it is painted. `mutations.rs` calls this after every frame.

globalThis.mutate ??= (kind, target, replacement) => {
  if (globalThis.isMutated) return;
  globalThis.isMutated = true;

  const ownText = (element) => [...element.childNodes].find((node) => node.nodeType === Node.TEXT_NODE && node.data === target);
  const control = (element) => element.closest("button, .row, label") ?? element;
  const cover = (element) => {
    const sheet = Object.assign(document.createElement("div"), { textContent: replacement, onclick: () => {} });
    sheet.addEventListener("click", (event) => [event.stopPropagation(), event.preventDefault()]);
    const { left, top, width, height } = element.getBoundingClientRect();
    sheet.style = `margin: 0; position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; overflow: hidden; background: #333; color: #fff`;
    (element.closest("dialog, main, header") ?? document.body).append(sheet);
  };
  const breakers = {
    sound: () => {},
    text: (element) => (ownText(element).data = replacement),
    removed: (element) => (control(element).style.display = "none"),
    transparent: (element) => (control(element).style.opacity = 0),
    covered: (element) => cover(control(element)),
    dead: (element) => control(element).addEventListener("click", (event) => [event.stopImmediatePropagation(), event.preventDefault()], true),
    disabled: (element) => (control(element).inert = true),
    unchecked: (element) => (control(element).querySelector("input").checked = false),
  };
  const broken = new WeakSet();
  const apply = () => {
    for (const element of document.querySelectorAll("body *")) {
      if (!broken.has(element) && (ownText(element) || (element.ariaLabel === target && kind !== "text"))) {
        broken.add(element);
        breakers[kind](element);
      }
    }
  };
  new MutationObserver(apply).observe(document.body, { childList: true, subtree: true });
  apply();

  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    fillText.call(this, text === target && kind !== "sound" ? replacement : text, ...place);
  };
};
