// Keys and tokens travel in a link's fragment, which browsers send to no server.

const KEY = "taletorium-key";

export const withKey = () => ({ key: localStorage.getItem(KEY) });

/** Takes a key, or a whole classroom link. Only what a header can carry is kept. */
export function rememberKey(text) {
  const key = new URLSearchParams(text.split("#")[1]).get("key") ?? text;
  localStorage.setItem(KEY, key.trim().replace(/[^ -~]/g, ""));
}

export function invitationLink(id, guestToken) {
  return new URL(`#${new URLSearchParams({ tale: id, guest: guestToken })}`, location.href).href;
}

/** Clears a link's secrets from the address bar. Returns its invitation, if it is one. */
export function takeLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [id, token] = [fields.get("tale"), fields.get("guest")];
  if (fields.has("key")) rememberKey(location.hash);
  if (fields.has("key") || token) history.replaceState(null, "", "#/");
  return id && token ? { id, token: token.replace(/[^!-~]/g, "") } : null;
}
