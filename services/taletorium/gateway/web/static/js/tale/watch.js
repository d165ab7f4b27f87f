// Keeps a WatchTale stream open for as long as the tale is in sight.

import { ApiError, stream } from "../api/connect.js";
import { backOff, isLost } from "../api/retry.js";
import { PAINTING_STYLE } from "./paintings.js";

// A connection that died quietly looks like a quiet tale, so a silent one is opened anew.
const SILENCE_MS = 30_000;
const SOUND_AFTER_MS = 1500;

/** `newReader()` gives each stream's event handler. Ends when `signal` aborts, or with the error if the tale is lost. */
export async function watch(tale, signal, { newReader, onConnection }) {
  let connection;
  const reopen = () => connection.abort();
  for (const type of ["online", "offline", "visibilitychange"]) addEventListener(type, reopen, { signal });
  signal.addEventListener("abort", reopen);

  for (let failures = 0; !signal.aborted;) {
    connection = new AbortController();
    if (document.hidden) {
      // Browsers allow six connections to a host, which hidden tabs would use up.
      await new Promise((resolve) => (connection.signal.onabort = resolve));
      continue;
    }
    const connected = () => {
      failures = 0;
      onConnection(true);
    };
    const sound = setTimeout(connected, SOUND_AFTER_MS);
    let silence = setTimeout(reopen, SILENCE_MS);
    try {
      const read = newReader();
      const request = { taleId: tale.id, afterSequence: tale.sequence, paintings: PAINTING_STYLE };
      for await (const { event } of stream("WatchTale", request, tale, connection.signal)) {
        clearTimeout(silence);
        silence = setTimeout(reopen, SILENCE_MS);
        connected();
        if (event) read(event);
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (isLost(error)) return error;
    } finally {
      clearTimeout(sound);
      clearTimeout(silence);
    }
    if (!connection.signal.aborted) {
      onConnection(false);
      await backOff(failures++);
    }
  }
}
