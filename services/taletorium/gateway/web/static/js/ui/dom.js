// Builds elements. Strings only ever become text nodes or attribute values, so nobody's words can become markup.

const SVG = "http://www.w3.org/2000/svg";

// The content security policy refuses to parse any string that has not come through here.
const UNCHANGED = { createHTML: (text) => text, createScriptURL: (url) => url };
export const trusted = globalThis.trustedTypes?.createPolicy("taletorium", UNCHANGED) ?? UNCHANGED;

/** `html("p", { class: "note", onclick }, "Hello")`. A false or missing attribute or child is left out. */
export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `art/icons.svg#${name}` }));

export const imageAt = (src, alt = "") => html("img", { src, alt, draggable: "false" });

/** An SVG document as an image, in which nothing can run. */
export const svgImage = (text, alt) => imageAt(`data:image/svg+xml,${encodeURIComponent(text)}`, alt);

/** A big button with a picture, which is an icon's name or an element, above its label. */
export function button(picture, label, press, attributes = {}) {
  const onclick = (event) => event.currentTarget.ariaDisabled !== "true" && press?.(event);
  return html(
    "button",
    { type: "button", ...attributes, class: `button ${attributes.class ?? ""}`, onclick },
    typeof picture === "string" ? icon(picture) : picture,
    html("span", { class: "label" }, label),
  );
}

/** Spelling is not checked, because some browsers do that on their maker's servers. */
export const textBox = (attributes, tag = "input") =>
  html(tag, { class: "text-box", autocomplete: "off", spellcheck: "false", ...attributes });

/** A button that is off keeps the focus, which `disabled` would lose. */
export function enable(control, isEnabled) {
  control.ariaDisabled = String(!isEnabled);
}

export function pressOnly(chosen, buttons) {
  for (const other of buttons) other.setAttribute("aria-pressed", other === chosen);
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function filled(element, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}
