// Runs on the audio thread, and posts what the microphone hears as 16-bit samples, 64 ms at a time.

const LENGTH = 1024;

class Microphone extends globalThis.AudioWorkletProcessor {
  samples = [];

  process([[channel]]) {
    this.samples.push(...(channel ?? []));
    if (this.samples.length >= LENGTH) this.port.postMessage(Int16Array.from(this.samples.splice(0), (sample) => Math.max(-1, Math.min(1, sample)) * 32767));
    return true;
  }
}

globalThis.registerProcessor("microphone", Microphone);
