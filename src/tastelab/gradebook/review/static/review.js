// Sends the review pages' forms, so that a refused one keeps what was typed, and marks by keyboard.
"use strict";

const $ = (selector) => document.querySelector(selector);

async function post(address, body) {
  let response;
  try {
    response = await fetch(address, { method: "POST", body: new URLSearchParams(body) });
  } catch {
    throw new Error("That was not saved, because `tastelab review` has stopped. Start it again.");
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? "That was not saved. Reload the page.");
  return reply;
}

function complain(error, place = $("#error")) {
  place.textContent = error.message;
  place.scrollIntoView({ block: "nearest" });
}

// Each tab keeps its own list of what it can undo.
function sendForms() {
  const store = $("#undo").dataset.address;
  const done = JSON.parse(sessionStorage.getItem(store) ?? "[]");
  const go = (address, said) => {
    sessionStorage.setItem("said", said);
    sessionStorage.setItem(store, JSON.stringify(done.slice(-50)));
    if (address && new URL(address, location).href !== location.href) location.assign(address);
    else location.reload();
  };
  // What was done is said once, on the page that follows it.
  $("#said").textContent = sessionStorage.getItem("said") ?? "";
  sessionStorage.removeItem("said");
  if (done.length) {
    const { said } = done.at(-1);
    if ($("#said").textContent !== said) $("#undo").textContent = `Undo “${said}”`;
    $("#undo").hidden = false;
  }
  $("#undo").addEventListener("click", async () => {
    const last = done.pop();
    if (!last) return;
    try {
      await post(store, { undo: last.undo });
      go(last.from, `Undid “${last.said}”`);
    } catch (error) {
      sessionStorage.setItem(store, JSON.stringify(done));
      complain(error);
    }
  });
  let busy = false;
  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const form = event.target;
    try {
      const reply = await post(form.getAttribute("action"), new FormData(form, event.submitter));
      done.push({ ...reply, from: location.href });
      go(reply.go, reply.said);
    } catch (error) {
      busy = false;
      complain(error, form.querySelector("[role=alert]") ?? undefined);
    }
  });
}

// The next answer shows at once. Marks are sent behind it, in the order in which they were typed.
function markByKeyboard(deck) {
  const cards = [...deck.querySelectorAll(".card")];
  const words = { "": "Not marked yet", 1: "Marked: full", 0.5: "Marked: half", 0: "Marked: none" };
  words.differs = "Marks differ. Mark it again to settle it";
  const isOpen = (card) => ["", "differs"].includes(card.dataset.mark);
  const done = [];
  let sending = Promise.resolve();
  let pending = 0;
  let at = cards.findIndex((card) => `#${card.dataset.id}` === location.hash);
  let remembering;

  function show(index) {
    cards[at]?.setAttribute("hidden", "");
    at = Math.max(0, Math.min(index, cards.length));
    const card = cards[at];
    const left = cards.filter(isOpen).length;
    $("#end").hidden = Boolean(card);
    $("#left").textContent = `${cards.length - left} of ${cards.length} marked`;
    $("#saved").textContent = pending ? "Saving…" : "All saved";
    $("progress").value = cards.length - left;
    if (card) {
      card.hidden = false;
      const mark = card.dataset.mark;
      card.querySelector(".state").textContent = words[mark] ?? `Marked: ${mark}`;
    }
    // Browsers limit how often a page may change its address.
    clearTimeout(remembering);
    const place = `#${card?.dataset.id ?? ""}`;
    remembering = setTimeout(() => history.replaceState(null, "", place), 300);
  }

  function send(card, address, values) {
    const turn = (card.turn = (card.turn ?? 0) + 1);
    card.saved ??= card.dataset.mark;
    pending += 1;
    sending = sending.then(async () => {
      let reply, index;
      try {
        const about = { prompt: deck.dataset.prompt, card: card.dataset.id, seen: card.dataset.seen };
        reply = await post(address, { ...about, ...values() });
        [card.saved, card.dataset.seen] = [reply.mark, reply.seen];
      } catch (error) {
        complain(error);
        index = cards.indexOf(card);
      }
      if (turn === card.turn) card.dataset.mark = card.saved;
      pending -= 1;
      show(index ?? at);
      return reply;
    });
    return sending;
  }

  function mark(value) {
    const card = cards[at];
    if (!card) return;
    const step = { card, before: card.dataset.mark };
    done.push(step);
    send(card, deck.dataset.address, () => ({ mark: value })).then((r) => (step.undo = r?.undo));
    card.dataset.mark = value;
    $("#error").textContent = "";
    const next = cards.findIndex((other, n) => n > at && isOpen(other));
    const first = cards.findIndex(isOpen);
    show(next >= 0 ? next : first >= 0 ? first : cards.length);
  }

  function undo() {
    const step = done.pop();
    if (!step) return;
    send(step.card, $("#undo").dataset.address, () => ({ undo: step.undo ?? "" }));
    step.card.dataset.mark = step.before;
    show(cards.indexOf(step.card));
  }

  const keys = {
    1: () => mark("1"),
    5: () => mark("0.5"),
    0: () => mark("0"),
    u: undo,
    ArrowRight: () => show(at + 1),
    ArrowLeft: () => show(at - 1),
  };
  document.addEventListener("keydown", (event) => {
    const held = event.repeat && !event.key.startsWith("Arrow");
    if (event.ctrlKey || event.metaKey || event.altKey || held) return;
    (keys[event.key] ?? keys[event.key.toLowerCase()])?.();
  });
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", keys[button.dataset.key]);
  }
  addEventListener("beforeunload", (event) => pending && event.preventDefault());
  const first = cards.findIndex(isOpen);
  show(at >= 0 ? at : first >= 0 ? first : cards.length);
}

if ($("#deck")) markByKeyboard($("#deck"));
else sendForms();
