// Peak proportional set size of a process tree, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

const INTERVAL = 200;

/** Processes come and go while they are being read. */
function whileAlive(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return otherwise;
    throw error;
  }
}

function kilobytes(pid) {
  const text = (file) => whileAlive(() => readFileSync(`/proc/${pid}/${file}`, "utf8"), "");
  const threads = whileAlive(() => readdirSync(`/proc/${pid}/task`), []);
  const children = threads.flatMap((thread) => text(`task/${thread}/children`).match(/\d+/g) ?? []);
  const own = Number(/^Pss:\s+(\d+)/m.exec(text("smaps_rollup"))?.[1] ?? 0);
  return children.reduce((sum, child) => sum + kilobytes(child), own);
}

/** `start` runs a program with the options it is given. */
export async function peakMegabytes(start) {
  let peak = 0;
  let timer;
  const onSpawn = ({ pid }) => (timer = setInterval(() => (peak = Math.max(peak, kilobytes(pid))), INTERVAL));
  await start({ onSpawn }).finally(() => clearInterval(timer));
  return peak / 1024;
}
