// TaleService over the Connect protocol, in JSON. `credentials` is `{ key }` or `{ token }`.

const SERVICE = "taletorium.v1.TaleService";
const HEAD_BYTES = 5;
const END_OF_STREAM = 2;
const UNARY_PATIENCE_MS = 30_000;

/** `code` is Connect's: "not_found". A broken connection is "unavailable". */
export class ApiError extends Error {
  constructor({ code = "unavailable", message = "the storyteller cannot be reached" } = {}) {
    super(message);
    this.code = code;
  }
}

const broken = () => Promise.reject(new ApiError());

export async function call(method, request, credentials) {
  const signal = AbortSignal.timeout(UNARY_PATIENCE_MS);
  const response = await post(method, "application/json", JSON.stringify(request), credentials, signal);
  return response.json().catch(broken);
}

export async function* stream(method, request, credentials, signal) {
  const response = await post(method, "application/connect+json", enveloped(request), credentials, signal);
  const reader = response.body.getReader();
  let bytes = new Uint8Array();

  async function take(count) {
    while (bytes.length < count) {
      const { value, done } = await reader.read().catch(broken);
      if (done) throw new ApiError();
      bytes = joined(bytes, value);
    }
    const taken = bytes.slice(0, count);
    bytes = bytes.subarray(count);
    return taken;
  }

  for (;;) {
    const head = new DataView((await take(HEAD_BYTES)).buffer);
    const message = JSON.parse(new TextDecoder().decode(await take(head.getUint32(1))));
    if (!(head.getUint8(0) & END_OF_STREAM)) yield message;
    else if (message.error) throw new ApiError(message.error);
    else return;
  }
}

/** Unguessable. `crypto.randomUUID` would do, but a classroom's plain HTTP has none. */
export function newRequestId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A `bytes` field, which JSON carries as base64. */
export function bytesOf(base64 = "") {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

async function post(method, type, body, { key, token }, signal) {
  const headers = { "content-type": type, "connect-protocol-version": "1" };
  if (key) headers["x-api-key"] = key;
  if (token) headers.authorization = `Bearer ${token}`;
  const response = await fetch(`${SERVICE}/${method}`, { method: "POST", headers, body, signal }).catch(broken);
  if (!response.ok) throw new ApiError(await response.json().catch(broken));
  return response;
}

function enveloped(message) {
  const body = new TextEncoder().encode(JSON.stringify(message));
  const head = new Uint8Array(HEAD_BYTES);
  new DataView(head.buffer).setUint32(1, body.length);
  return joined(head, body);
}

function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
