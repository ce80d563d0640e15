// A key's data-key is the character that it types, or a KeyEvent code.

const CODES = { "⌫": "67", "↵": "66" };
const key = (cap) => `<span data-key="${CODES[cap] ?? cap}" ${cap === " " ? 'style="flex-basis: 55%"' : ""}>${cap}</span>`;
const keyboard = document.getElementById("keyboard");
keyboard.innerHTML = ["qwertyuiop", "asdfghjkl", "zxcvbnm⌫", "@, .↵"].map((row) => `<div>${[...row].map(key).join("")}</div>`).join("");

globalThis.showKeyboard = (height) => {
  keyboard.style.height = `${height}px`;
};
