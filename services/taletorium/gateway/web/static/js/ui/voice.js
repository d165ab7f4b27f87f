// Speaks, with a voice that runs on this device or not at all: the others send the words to a third party.

const MUTED = "taletorium-muted";
const RATE = 0.9;
const SHORTEST_TIMED = 20;
// Apple's devices list joke voices first, and these plain ones after them.
const PLAIN_VOICES = /Samantha|Daniel|Karen|Moira|Tessa/;
const synthesis = globalThis.speechSynthesis;

// Held here, since a browser drops an utterance's events once it is collected.
let queued = [];
let whenOver = () => {};
let guessedWords = [];
let characterMs = 70;

function localVoice() {
  const english = (synthesis?.getVoices() ?? []).filter((voice) => voice.localService && /^en\b|^en_/.test(voice.lang));
  const liking = (voice) => 4 * voice.default + 2 * PLAIN_VOICES.test(voice.name) + (voice.lang === navigator.language);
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

/** `onWord(sentence, character)` follows the voice, with the place in that sentence at which each word begins. */
export function recite(sentences, onWord = () => {}, onOver = () => {}) {
  hush();
  const voice = localVoice();
  if (!voice) return;
  whenOver = onOver;
  const mine = (queued = sentences.map((sentence) => new SpeechSynthesisUtterance(sentence)));
  mine.forEach((utterance, number) => {
    const ifMine = (handle) => (event) => queued === mine && handle(event);
    const moveOn = ifMine(() => (number === mine.length - 1 ? hush() : stopGuessing()));
    let start;
    Object.assign(utterance, { voice, lang: voice.lang, rate: RATE, onerror: moveOn });
    utterance.onstart = ifMine(() => {
      start = performance.now();
      guessWords(utterance.text, (character) => onWord(number, character));
    });
    utterance.onboundary = ifMine(({ name, charIndex }) => {
      if (name !== "word") return;
      stopGuessing();
      onWord(number, charIndex);
    });
    utterance.onend = ifMine(() => {
      if (start && utterance.text.length > SHORTEST_TIMED)
        characterMs = (performance.now() - start) / utterance.text.length;
      moveOn();
    });
    synthesis.speak(utterance);
  });
}

export function hush() {
  const over = whenOver;
  [queued, whenOver] = [[], () => {}];
  stopGuessing();
  synthesis?.cancel();
  over();
}

/** Many voices do not say which word they are on. Until one does, its pace in the last sentence is the guide. */
function guessWords(sentence, onWord) {
  stopGuessing();
  guessedWords = Array.from(sentence.matchAll(/\S+/g), ({ index }) => setTimeout(onWord, index * characterMs, index));
}

function stopGuessing() {
  guessedWords.splice(0).forEach((timer) => clearTimeout(timer));
}
