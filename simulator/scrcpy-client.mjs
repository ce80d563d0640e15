// Proves the simulator's scrcpy 3 with a client that others wrote: reads the video's start, taps at X,Y, types and pastes.
// usage: node scrcpy-client.mjs X Y

import { execFileSync, spawn } from "node:child_process";
import { connect } from "node:net";
import process from "node:process";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";

import { h264ParseConfiguration, ScrcpyControlMessageSerializer, ScrcpyOptions3_3_1 } from "@yume-chan/scrcpy";

const adb = (...words) => execFileSync("adb", words, { encoding: "utf8" }).trim();
const options = new ScrcpyOptions3_3_1({ scid: "0000002a", tunnelForward: true, audio: false });
adb("shell", "tee /data/local/tmp/server.jar");
const line = `CLASSPATH=/data/local/tmp/server.jar app_process / com.genymobile.scrcpy.Server 3.3.1 ${options.serialize().join(" ")}`;
const server = spawn("adb", ["shell", line], { stdio: "ignore" });
const port = Number(adb("forward", "tcp:0", "localabstract:scrcpy_0000002a"));

const nextByte = (socket) => new Promise((resolve) => socket.once("readable", () => resolve(socket.read(1))).once("error", () => resolve(null)));
let video;
for (let tries = 0; !(await nextByte((video = connect(port, "127.0.0.1")))); tries++) {
  if (tries > 300) throw new Error("the server does not listen");
  await setTimeout(100);
}
const control = connect(port, "127.0.0.1");
const { stream, metadata } = await options.parseVideoStreamMetadata(Readable.toWeb(video));
const packets = stream.pipeThrough(options.createMediaStreamTransformer()).getReader();
const [configuration, first] = [(await packets.read()).value, (await packets.read()).value];
const { croppedWidth, croppedHeight } = h264ParseConfiguration(configuration.data);

const messages = new ScrcpyControlMessageSerializer(options);
const [pointerX, pointerY] = process.argv.slice(2).map(Number);
const place = { pointerId: -2n, pointerX, pointerY, videoWidth: metadata.width, videoHeight: metadata.height };
for (const action of [0, 1]) control.write(messages.injectTouch({ ...place, action, pressure: 1, actionButton: 0, buttons: 0 }));
control.write(messages.injectText("abc"));
for (const action of [0, 1]) control.write(messages.injectKeyCode({ action, keyCode: 67, repeat: 0, metaState: 0 }));
const [paste, acknowledged] = messages.setClipboard({ sequence: 7n, paste: true, content: "ü" });
control.write(paste);
const [kind] = await nextByte(control);
await options.deviceMessageParsers.parse(kind, { position: 0, readExactly: (length) => control.read(length) });
await acknowledged;

const kinds = [configuration.type, first.type, first.keyframe];
console.log(JSON.stringify({ name: metadata.deviceName, size: [metadata.width, metadata.height, croppedWidth, croppedHeight], kinds }));
server.kill();
process.exit();
