// The screens as a tree that can be searched and walked. Only the chosen screen shows its other moves.

const { d3 } = globalThis;
const [WIDTH, HEIGHT, LONGEST_TITLE] = [200, 56, 18];

const { screens, edges } = JSON.parse(document.getElementById("data").textContent);
const svg = d3.select("#graph");
const layer = svg.select("g");
const search = document.getElementById("search");

// A root that is not drawn holds the screens that no other leads to.
const root = d3.stratify().parentId((each) => (each.id === "root" ? null : (each.parent ?? "root")))([{ id: "root" }, ...screens]);
d3.tree().nodeSize([HEIGHT + 10, WIDTH + 70]).separation(() => 1)(root);
const nodes = root.descendants().slice(1);
const byId = new Map(nodes.map((node) => [node.data.id, node]));
const name = ({ data }) => data.title || data.texts[0] || `Screen ${data.id}`;
const curve = d3.linkHorizontal().source(({ source }) => [source.y + WIDTH, source.x + HEIGHT / 2]).target(({ target }) => [target.y, target.x + HEIGHT / 2]);
let chosen;
let found = [];

layer.append("g").selectAll("path").data(root.links().filter(({ source }) => source !== root)).join("path").attr("d", curve);
const exitLines = layer.append("g");
const cards = layer.append("g").selectAll("g").data(nodes).join("g");
cards.attr("transform", (node) => `translate(${node.y} ${node.x})`).attr("role", "button").classed("faulty", ({ data }) => data.faults > 0);
cards.append("rect").attr("width", WIDTH).attr("height", HEIGHT).attr("rx", 6);
cards.append("image").attr("href", ({ data }) => data.picture).attr("x", 4).attr("y", 4).attr("width", 40).attr("height", HEIGHT - 8).attr("preserveAspectRatio", "xMidYMin slice");
cards.append("text").attr("x", 52).attr("y", 24).text((node) => (name(node).length > LONGEST_TITLE ? `${name(node).slice(0, LONGEST_TITLE)}…` : name(node)));
cards.append("text").attr("x", 52).attr("y", 43).text(({ data }) => `screen ${data.id}${data.faults ? `, findings: ${data.faults}` : ""}`);

// The wheel alone scrolls the page.
const zoom = d3.zoom().scaleExtent([0.02, 3]).filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button));
svg.call(zoom.on("zoom", ({ transform }) => layer.attr("transform", transform)));

function choose(node, { moves = true, focuses = false } = {}) {
  chosen = node;
  const exits = edges.filter((edge) => edge.from === node.data.id && byId.has(edge.to));
  cards.attr("aria-pressed", (each) => each === node).attr("tabindex", (each) => (each === node ? 0 : -1));
  exitLines.selectAll("path").data(exits).join("path").attr("class", "exit").attr("d", (edge) => curve({ source: node, target: byId.get(edge.to) }));
  const panel = d3.select("#chosen");
  panel.select("h3").text(`${node.data.id}. ${name(node)}`);
  panel.select("img").attr("src", node.data.picture).attr("hidden", node.data.picture ? null : "");
  const buttons = panel.select("ul").html("").selectAll("li").data(exits).join("li").append("button");
  buttons.text((edge) => `${edge.action} → ${name(byId.get(edge.to))}`).on("click", (_, edge) => choose(byId.get(edge.to), { focuses: true }));
  if (moves) svg.call(zoom.scaleTo, Math.max(1, d3.zoomTransform(svg.node()).k)).call(zoom.translateTo, node.y + WIDTH / 2, node.x + HEIGHT / 2);
  if (focuses) cards.filter((each) => each === node).node().focus({ preventScroll: true });
}

cards.on("click", (_, node) => choose(node, { moves: false }));
cards.on("keydown", (event, node) => {
  const column = nodes.filter((other) => other.depth === node.depth);
  const steps = { ArrowUp: column[column.indexOf(node) - 1], ArrowDown: column[column.indexOf(node) + 1], ArrowLeft: node.parent, ArrowRight: node.children?.[0] };
  if (!(event.key in steps)) return;
  event.preventDefault();
  choose(steps[event.key] && steps[event.key] !== root ? steps[event.key] : node, { focuses: true });
});

search.oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  const says = (texts) => wanted && texts.some((text) => text.toLowerCase().includes(wanted));
  found = [...new Set([...nodes.filter((node) => says([name(node)])), ...nodes.filter(({ data }) => says(data.texts))])];
  cards.classed("found", (node) => found.includes(node));
  search.querySelector("output").textContent = wanted && `Screens found: ${found.length}`;
  if (found.length) choose(found[0]);
};
search.onsubmit = (event) => {
  event.preventDefault();
  if (found.length) choose(found[(found.indexOf(chosen) + 1) % found.length]);
};

for (const button of document.querySelectorAll("[data-by]")) button.onclick = () => svg.call(zoom.scaleBy, Number(button.dataset.by));
document.getElementById("fit").onclick = () => {
  const [{ x, y, width, height }, view] = [layer.node().getBBox(), svg.node().getBoundingClientRect()];
  svg.call(zoom.scaleTo, Math.min(1, 0.95 * (view.width / width), 0.95 * (view.height / height))).call(zoom.translateTo, x + width / 2, y + height / 2);
};

function followLink() {
  const node = byId.get(Number(location.hash.replace("#screen-", "")));
  if (!node) return;
  document.getElementById("map").scrollIntoView();
  choose(node, { focuses: true });
}

addEventListener("hashchange", followLink);
if (nodes.length) {
  choose(nodes[0], { moves: false });
  svg.call(zoom.translateTo, nodes[0].y, nodes[0].x + HEIGHT / 2, [20, svg.node().clientHeight / 2]);
  followLink();
}
