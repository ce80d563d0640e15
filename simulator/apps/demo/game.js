// A screen with no views in it: everything is painted, so no hierarchy can describe it.

export function game(state, save) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const buttons = [
    { text: "COLLECT", colour: "#e0731a", top: 170, act: () => (state.score += 10) },
    { text: "RESTART", colour: "#2e8b57", top: 260, act: () => (state.score = 0) },
  ];

  const paint = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const sky = pen.createLinearGradient(0, 0, 0, height);
    sky.addColorStop(0, "#2b1d63");
    sky.addColorStop(1, "#9a3f7d");
    pen.fillStyle = sky;
    pen.fillRect(0, 0, width, height);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: "#fff", strokeStyle: "#fff", lineWidth: 3, font: "900 34px Roboto" });
    pen.fillText(`Score ${state.score}`, width / 2, 90);
    for (const { text, colour, top } of buttons) {
      pen.beginPath();
      pen.roundRect(width / 2 - 110, top, 220, 60, 16);
      pen.fillStyle = colour;
      pen.fill();
      pen.stroke();
      Object.assign(pen, { fillStyle: "#fff", font: "900 22px Roboto" });
      pen.fillText(text, width / 2, top + 31);
    }
  };

  canvas.onclick = ({ offsetX, offsetY }) => {
    buttons.find(({ top }) => Math.abs(offsetX - canvas.clientWidth / 2) < 110 && offsetY > top && offsetY < top + 60)?.act();
    save();
    paint();
  };
  new ResizeObserver(paint).observe(canvas);
  return canvas;
}
