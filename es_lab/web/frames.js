// A run's frames: for each epoch, the numbers that a panel draws. A few come with the run. The rest
// are fetched when they are first wanted, so that moving a slider stays quick.

import { unpack } from "./dom.js";

function split(epochs, values) {
  const size = values.length / epochs.length;
  return epochs.map((epoch, index) => ({
    epoch,
    values: values.subarray(index * size, (index + 1) * size),
  }));
}

export function createFrames({ frames, allFrames }, onFetched) {
  let known = split(frames.epochs, unpack(frames.values));
  let state = allFrames ? "partial" : "complete";

  async function fetchAll() {
    if (state !== "partial") return;
    state = "fetching";
    try {
      // The server does not gzip a range. These numbers would hardly shrink, at a high cost.
      const whole = { headers: { Range: "bytes=0-" } };
      const response = await fetch(new URL(allFrames.url, document.baseURI), whole);
      if (!response.ok) throw new Error(response.statusText);
      known = split(allFrames.epochs, new Float32Array(await response.arrayBuffer()));
      state = "complete";
    } catch {
      state = "failed"; // the panels then say which epoch they show instead
      setTimeout(() => (state = "partial"), 2000);
    }
    onFetched();
  }

  return {
    fetchAll,
    // The frame of this epoch or else the last before it, or null while a nearer one is on its way.
    at(epoch) {
      const frame = known.findLast((frame) => frame.epoch <= epoch);
      if (frame.epoch === epoch) return frame;
      fetchAll();
      return state === "fetching" ? null : frame;
    },
  };
}
