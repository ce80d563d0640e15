// For MUI and Ant Design Mobile. Their kits are XML: a capital starts a component's name, an empty attribute is true,
// one that starts with "=" is JSON, and a <Prop name="x"> child gives its content as that property.

import * as Mui from "@mui/material";
import * as Ant from "antd-mobile/es";
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const camel = (name) => name.trim().replace(/-(.)/g, (_, letter) => letter.toUpperCase());

function value(name, text) {
  if (name === "style") return Object.fromEntries(text.split(";").filter(Boolean).map((rule) => rule.split(":")).map(([key, is]) => [camel(key), is]));
  if (name.startsWith("data-")) return text;
  return text === "" || (text.startsWith("=") ? JSON.parse(text.slice(1)) : text);
}

function content(node) {
  const parts = [...node.childNodes].filter((child) => child.nodeName !== "Prop" && (child.tagName || child.data.trim()));
  return parts.map(converted);
}

function converted(node) {
  if (!node.tagName) return node.data;
  const properties = Object.fromEntries([...node.attributes].map(({ name, value: text }) => [name, value(name, text)]));
  if (node.tagName === "i") return createElement("i", { ...properties, dangerouslySetInnerHTML: { __html: node.innerHTML } });
  for (const child of [...node.children].filter((each) => each.tagName === "Prop")) {
    const parts = content(child);
    properties[child.getAttribute("name")] = parts.length > 1 ? parts : parts[0];
  }
  const component = /^[A-Z]/.test(node.tagName) && node.tagName.split(".").reduce((holder, name) => holder[name], { ...Mui, Ant });
  return createElement(component || node.tagName, properties, ...content(node));
}

let root;

globalThis.mount = async (markup, { dark, primary, font, radius }) => {
  root?.unmount();
  document.body.innerHTML = "<div></div>";
  document.documentElement.dataset.prefersColorScheme = dark ? "dark" : "light";
  const tree = new DOMParser().parseFromString(`<div>${markup}</div>`, "text/xml");
  if (tree.querySelector("parsererror")) throw new Error(tree.querySelector("parsererror").textContent);
  const palette = { mode: dark ? "dark" : "light", primary: { main: primary } };
  const theme = Mui.createTheme({ palette, typography: { fontFamily: `'${font}'` }, shape: { borderRadius: radius } });
  root = createRoot(document.body.firstChild);
  flushSync(() => root.render(createElement(Mui.ThemeProvider, { theme }, converted(tree.documentElement))));
  // Ant's overlays enter on springs, which no one can hurry.
  await new Promise((resolve) => setTimeout(resolve, markup.includes("<Ant.") && markup.includes("covered") ? 700 : 20));
};
