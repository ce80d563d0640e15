// For Vant and Quasar, whose kits load Vue with its template compiler.

let app;

globalThis.mount = async (markup, { dark }) => {
  app?.unmount();
  document.body.innerHTML = "<div id=app></div>";
  document.documentElement.className = dark ? "van-theme-dark" : "";
  app = globalThis.Vue.createApp({ template: markup });
  app.use(globalThis.vant ?? globalThis.Quasar, { iconSet: globalThis.Quasar?.IconSet.svgMaterialIcons }).mount("#app");
  globalThis.Quasar?.Dark.set(dark);
  await document.fonts.ready;
  // A tab's underline and an overlay's entrance start from timers.
  await new Promise((resolve) => setTimeout(resolve, 80));
};
