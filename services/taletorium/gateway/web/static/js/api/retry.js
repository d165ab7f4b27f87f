// When to try a call again, and how long to wait.

const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 5000;

/** A full queue says "try again"; a request that is too large has the same code, and does not. */
export function willPass({ code, message }) {
  const isBusy = code === "resource_exhausted" && message.includes("try again");
  return isBusy || code === "unavailable" || code === "deadline_exceeded";
}

/** The tale is deleted, or the token is no longer good for it. */
export const isLost = ({ code }) => code === "not_found" || code === "permission_denied";

/** Waits longer after each failure, and by chance, so that a class does not come back at once. */
export function backOff(failures) {
  const wait = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const wake = () => resolve(removeEventListener("online", wake));
    addEventListener("online", wake);
    setTimeout(wake, wait);
  });
}

/** Runs `work` until it succeeds, is refused for good, or `signal` aborts. */
export async function patiently(work, signal, onDelay = () => {}) {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!willPass(error)) throw error;
    }
    onDelay();
    await backOff(failures);
  }
}
