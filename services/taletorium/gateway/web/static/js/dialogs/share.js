// Inviting friends, by a link and its QR code. The code is made here, so that the token stays out of any URL sent.

import { renderSVG } from "../../vendor/uqr.js";
import { call } from "../api/connect.js";
import { invitationLink } from "../api/links.js";
import { button, html, svgImage, textBox } from "../ui/dom.js";
import { openDialog } from "./dialog.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const onlyHere = () => [
  "This link works on this computer only. To let tablets in, run ",
  html("code", {}, "taletorium serve --classroom"),
  ".",
];

export async function inviteFriends(tale) {
  tale.guestToken ??= (await call("ShareTale", { taleId: tale.id }, tale)).guestToken;
  const link = invitationLink(tale.id, tale.guestToken);
  const box = textBox({ id: "link", value: link, readonly: true, onfocus: () => box.select() });

  function copy({ currentTarget }) {
    box.focus();
    // A classroom's plain HTTP has no `navigator.clipboard`.
    if (document.execCommand("copy")) currentTarget.querySelector(".label").textContent = "Copied";
  }

  openDialog(
    "Invite your friends",
    html(
      "div",
      { class: "qr" },
      svgImage(renderSVG(link, { border: 4, blackColor: "#3b3236" }), "The link as a QR code"),
    ),
    html("label", { for: "link" }, "Point a camera at the code, or send this link."),
    html("div", { class: "answer" }, box, button("link", "Copy", copy)),
    html(
      "p",
      { class: "aside" },
      LOOPBACK.test(location.hostname) ? onlyHere() : "Whoever has it can read this tale and join in.",
    ),
  );
}
