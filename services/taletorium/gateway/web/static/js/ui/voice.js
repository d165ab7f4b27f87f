// Speaks, with a voice that runs on this device or not at all: the others send the words to a third party.

const MUTED = "taletorium-muted";
const RATE = 0.9;
const synthesis = globalThis.speechSynthesis;

// Held here, since a browser drops an utterance's events once it is collected.
let queued = [];
let whenOver = () => {};

function localVoice() {
  const english = (synthesis?.getVoices() ?? []).filter((voice) => voice.localService && /^en\b|^en_/.test(voice.lang));
  const liking = (voice) => 2 * voice.default + (voice.lang === navigator.language);
  return english.sort((one, other) => liking(other) - liking(one))[0];
}

export const isMuted = () => localStorage.getItem(MUTED) === "true";

export function setMuted(muted) {
  localStorage.setItem(MUTED, muted);
  hush();
}

/** Voices arrive some time after the page does. */
export function watchVoices(onChange) {
  synthesis?.addEventListener("voiceschanged", () => onChange(Boolean(localVoice())));
  onChange(Boolean(localVoice()));
}

export function say(words) {
  if (!isMuted()) recite([words]);
}

/** `onWord(sentence, character)` follows the voice. One that reports no words gives only each sentence's start, as -1. */
export function recite(sentences, onWord = () => {}, onOver = () => {}) {
  hush();
  const voice = localVoice();
  if (!voice) return;
  whenOver = onOver;
  const mine = (queued = sentences.map((sentence) => new SpeechSynthesisUtterance(sentence)));
  mine.forEach((utterance, index) => {
    Object.assign(utterance, { voice, lang: voice.lang, rate: RATE });
    utterance.onstart = () => queued === mine && onWord(index, -1);
    utterance.onboundary = ({ name, charIndex }) => queued === mine && name === "word" && onWord(index, charIndex);
    utterance.onend = utterance.onerror = () => queued === mine && index === mine.length - 1 && hush();
    synthesis.speak(utterance);
  });
}

export function hush() {
  const over = whenOver;
  [queued, whenOver] = [[], () => {}];
  synthesis?.cancel();
  over();
}
