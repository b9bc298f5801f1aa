// Conveniences. Every screen works without them.
"use strict";

const one = (selector) => document.querySelector(selector);
const useKeys = one("#use-keys");
let going = false; // "g" was the last key

function step(by) {
  const rows = [...document.querySelectorAll("[data-row]")].filter((row) => row.checkVisibility?.() ?? true);
  const at = rows.findIndex((row) => (row.closest("li, tr") ?? row).contains(document.activeElement));
  rows[Math.max(0, at + by)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select");
  if (typing && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    typing.form?.querySelector("button")?.click();
  }
  if (typing || !useKeys.checked || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, afterG] = [CSS.escape(event.key), going];
  going = event.key === "g";
  if (afterG) {
    one(`[data-go="${key}"]`)?.click();
  } else if (event.key === "j" || event.key === "k") {
    step(event.key === "j" ? 1 : -1);
  } else if (event.key === "/") {
    event.preventDefault();
    if (one("[type=search]")) one("[type=search]").focus();
    else one('[data-go="f"]').click();
  } else {
    one(`[data-key="${key}"]`)?.click();
  }
});

one('[data-key="?"]').hidden = false;
useKeys.checked = localStorage.getItem("keys") !== "off";
useKeys.addEventListener("change", () => localStorage.setItem("keys", useKeys.checked ? "on" : "off"));

// A filter applies as soon as it is chosen with the pointer. Keys pass through choices, so they get the button.
for (const form of document.querySelectorAll("[data-live]")) {
  let byKeys = false;
  form.querySelector("[data-apply]").hidden = true;
  form.addEventListener("pointerdown", () => (byKeys = false));
  form.addEventListener("keydown", () => (byKeys = true));
  form.addEventListener("change", ({ target }) => {
    if (!target.matches("select")) return;
    if (byKeys) form.querySelector("[data-apply]").hidden = false;
    else form.requestSubmit();
  });
}

// A watch's screen shows the outcome of a check that it is waiting for.
const waiting = one("[data-waiting]");
let leaving = false; // a reload would cancel the click that is under way
addEventListener("beforeunload", () => (leaving = true));
async function look(pause) {
  const reply = await fetch(waiting.dataset.waiting).catch(() => null);
  const page = reply?.ok && (await reply.json()).page;
  if (page && !leaving && page.due_at !== waiting.dataset.due) location.reload();
  else setTimeout(look, pause, Math.min(pause * 1.2, 30000));
}
if (waiting) setTimeout(look, 1000, 1000);

// A rule's button leads back to itself. It is then put where it stood, with the same folds open.
const folds = [...document.querySelectorAll("main details")];
const anchorOf = (form) => document.getElementById(new URL(form.action).searchParams.get("at"));
document.addEventListener("submit", ({ target }) => {
  if (!target.matches("[data-stay]")) return;
  const anchor = anchorOf(target);
  const row = anchor.closest(".edit") ?? anchor;
  const place = { id: anchor.id, top: row.getBoundingClientRect().top, open: folds.map((fold) => fold.open) };
  sessionStorage.setItem("place", JSON.stringify(place));
});
const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place && location.hash === `#${place.id}`) {
  folds.forEach((fold, n) => (fold.open = place.open[n] ?? fold.open));
  addEventListener("load", () => {
    const anchor = document.getElementById(place.id);
    if (anchor) scrollBy(0, (anchor.closest(".edit") ?? anchor).getBoundingClientRect().top - place.top);
  });
}

// The word on a rule floats over the screen, and makes way.
const floating = one("main > .note:first-child");
if (floating && /^#(edit-|rules$)/.test(location.hash)) {
  const close = Object.assign(document.createElement("button"), { className: "plain", textContent: "Close" });
  close.addEventListener("click", () => floating.remove());
  floating.append(close);
}
