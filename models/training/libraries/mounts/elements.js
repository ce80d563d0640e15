// For libraries of plain markup or custom elements.

globalThis.mount = async (markup, { dark, primary }) => {
  for (const name of ["mdui-theme-dark", "ion-palette-dark"]) document.documentElement.classList.toggle(name, dark);
  document.documentElement.dataset.bsTheme = dark ? "dark" : "light";
  globalThis.mdui?.setColorScheme(primary);
  document.body.innerHTML = markup;
  const elements = [...document.querySelectorAll("*")];
  for (const element of elements.filter((each) => each.hasAttribute("properties"))) {
    Object.assign(element, JSON.parse(element.getAttribute("properties")));
  }
  await Promise.all(elements.map((element) => element.componentOnReady?.() ?? element.updateComplete));
  await Promise.all([...document.querySelectorAll("[presented]")].map((element) => element.present()));
  // These libraries start an overlay's entrance, and a calendar's scroll to its month, from a timer.
  if (document.querySelector("[open],ion-datetime")) await new Promise((resolve) => setTimeout(resolve, 300));
};
