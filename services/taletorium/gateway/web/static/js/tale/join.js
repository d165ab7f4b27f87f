// Takes up an invitation.

import { call } from "../api/connect.js";
import { patiently } from "../api/retry.js";
import { newTale } from "./events.js";
import { loadTale, saveTale } from "./storage.js";

/** Puts the tale on the shelf and in the address. Its owner, who may try the link too, stays its owner. */
export async function joinTale({ id, token }, signal) {
  if (!(await loadTale(id))) {
    const { tale } = await patiently(() => call("GetTale", { taleId: id, pageSize: 1 }, { token }), signal);
    await saveTale(newTale(tale, token, false));
  }
  history.replaceState(null, "", `#/tale/${id}`);
}
