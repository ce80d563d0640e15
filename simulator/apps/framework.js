// What Android would do for any app: the keyboard's focus, Back, requests to the system, and the view hierarchy.

{
  const TYPABLE = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=range], [type=button], [type=submit], [readonly])";
  const CLICKABLE = "a, button, input, select, textarea, label, [role=button], [role=tab], [onclick]";
  const requests = [];
  let keyboardDismissed = false;
  let panned = null;

  addEventListener("focusin", () => (keyboardDismissed = false), true);
  addEventListener("click", (event) => event.composedPath()[0].matches?.(TYPABLE) && (keyboardDismissed = false), true);
  addEventListener("DOMContentLoaded", () => {
    // A screenshot closes a native <select>, so its list is drawn in the page.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("select, ::picker(select) { appearance: base-select !important } * { -webkit-tap-highlight-color: transparent }");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  });

  // A web component keeps its field in a tree of its own.
  const focused = (root = document) => (root.activeElement?.shadowRoot && focused(root.activeElement.shadowRoot)) || root.activeElement;

  // Slides the page up when the keyboard would cover the focused field, as adjustPan does.
  const pan = (field, keyboardHeight) => {
    if (field === panned) return;
    panned = field;
    document.documentElement.style.translate = "";
    const hidden = field ? field.getBoundingClientRect().bottom + 8 - (innerHeight - keyboardHeight / visualViewport.scale) : 0;
    if (hidden > 0) document.documentElement.style.translate = `0 ${-Math.round(hidden)}px`;
  };

  const className = (element) => {
    if (element.matches(TYPABLE)) return "EditText";
    if (element.matches("[role=switch]")) return "Switch";
    const byType = { checkbox: "CheckBox", radio: "RadioButton", range: "SeekBar" }[element.type];
    return byType ?? (element.matches("button") ? "Button" : element.children.length ? "FrameLayout" : "TextView");
  };

  const describe = (element, xml, place, packageName) => {
    const rect = element.getBoundingClientRect();
    const children = [...element.children].flatMap((child) => describe(child, xml, place, packageName));
    const isOnScreen = rect.width && rect.height && rect.bottom > 0 && rect.right > 0 && rect.top < innerHeight && rect.left < innerWidth;
    if (!isOnScreen || !element.checkVisibility({ visibilityProperty: true })) return children;
    const ownText = [...element.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE).map((child) => child.data).join("").trim();
    const typed = element.type === "password" ? "•".repeat(element.value.length) : element.value;
    const id = element.id || element.dataset?.testid;
    const node = xml.createElement("node");
    Object.entries({
      text: element.matches(TYPABLE) ? typed || element.placeholder || "" : ownText,
      "resource-id": id ? `${packageName}:id/${id}` : "",
      class: `android.widget.${className(element)}`,
      package: packageName,
      "content-desc": element.ariaLabel ?? "",
      checkable: ["checkbox", "radio"].includes(element.type),
      checked: Boolean(element.checked),
      clickable: element.matches(CLICKABLE),
      enabled: !element.disabled,
      focused: element === document.activeElement,
      password: element.type === "password",
      selected: element.ariaSelected === "true",
      bounds: place(Math.max(rect.left, 0), Math.max(rect.top, 0)) + place(Math.min(rect.right, innerWidth), Math.min(rect.bottom, innerHeight)),
    }).forEach(([name, value]) => node.setAttribute(name, value));
    node.append(...children);
    return [node];
  };

  globalThis.android = {
    launch: (packageName) => requests.push({ launch: packageName }),
    log: (line) => requests.push({ log: line }),
    crash: (exception) => requests.push({ crash: exception }),

    poll(keyboardHeight) {
      const field = !keyboardDismissed && focused()?.matches(TYPABLE) ? focused() : null;
      pan(field, keyboardHeight);
      return [Boolean(field), requests.splice(0, 1)];
    },

    // Whether the app took the key. If it did not, the system leaves the app.
    back(hasKeyboard) {
      const dialog = document.querySelector("dialog[open]");
      if (hasKeyboard) keyboardDismissed = true;
      else if (dialog) dialog.close();
      else if (navigation.canGoBack) history.back();
      else return false;
      return true;
    },

    hierarchy(packageName, ratio, statusBar) {
      const xml = document.implementation.createDocument(null, "hierarchy");
      const zoom = visualViewport.scale;
      const place = (x, y) => `[${Math.round(x * zoom * ratio)},${Math.round((y * zoom + statusBar) * ratio)}]`;
      xml.documentElement.append(...describe(document.querySelector("dialog:modal") ?? document.body, xml, place, packageName));
      return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>${new XMLSerializer().serializeToString(xml)}`;
    },
  };
}

// The browser's own dialogs are in no screenshot, and the page would wait on them for ever.
Object.assign(globalThis, { alert() {}, confirm: () => false, prompt: () => null });
addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
