// Connects the form, the result and the buttons.

/** @import { Form } from "./api.js" */
import * as api from "./api.js";
import { byId, make, sentence, toast, typed } from "./dom.js";
import * as form from "./form.js";
import * as result from "./result.js";
import { pick } from "./sessions.js";

/** The pause in typing, in milliseconds, after which the packet is built again. */
const PAUSE = 120;

/** Whether Build was chosen. From then on, the packet follows the form. */
let isLive = false;
/** Counts changes, so that a slow answer never replaces a newer one. */
let version = 0;
let timer = 0;

/** @param {boolean} wasAsked Whether the user chose Build, and so may be led to the outcome. */
async function build(wasAsked) {
  clearTimeout(timer);
  const mine = ++version;
  try {
    const report = await api.build(form.read());
    if (mine !== version) return;
    form.showErrors({});
    result.show(report);
    if (!wasAsked) return;
    const { tokens, remaining } = report.estimate;
    byId("announcement").textContent =
      `Built: an estimated ${tokens} tokens, ${remaining} remaining.`;
    byId("packet-heading").focus();
  } catch (error) {
    if (mine !== version) return;
    const first = form.showErrors(error instanceof api.Invalid ? error.errors : {});
    result.showFailure(first ? "Correct the marked fields to build the packet." : sentence(error));
    if (wasAsked) first?.focus();
  }
}

/**
 * @param {Form} next
 * @param {boolean} live
 */
function load(next, live) {
  clearTimeout(timer);
  version++;
  isLive = live;
  form.fill(next);
  result.show(null);
  if (live) build(false);
}

/**
 * Replaces what is in the form, and offers the way back.
 * @param {Form} next
 * @param {boolean} live
 * @param {string} message
 */
function replace(next, live, message) {
  const [before, wasLive] = [form.read(), isLive];
  load(next, live);
  form.saveDraft(live);
  toast(message, () => {
    load(before, wasLive);
    form.saveDraft(wasLive);
  });
}

/**
 * @param {string} id
 * @param {string} type
 * @param {(event: Event) => unknown} action If it fails, the user is told why.
 */
function on(id, type, action) {
  byId(id).addEventListener(type, async (event) => {
    try {
      await action(event);
    } catch (error) {
      toast(sentence(error));
    }
  });
}

on("form", "submit", (event) => {
  event.preventDefault();
  isLive = true;
  form.saveDraft(isLive);
  return build(true);
});

on("form", "keydown", (event) => {
  if (event instanceof KeyboardEvent && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    typed("form", HTMLFormElement).requestSubmit();
  }
});

on("form", "input", () => {
  form.saveDraft(isLive);
  clearTimeout(timer);
  if (isLive) timer = window.setTimeout(build, PAUSE, false);
});

on("clear", "click", () => {
  replace({ ...form.read(), fields: {}, title: "", base: null }, false, "Cleared the brief.");
  byId("objective").focus();
});

on("reset", "click", async () => {
  replace(await api.example(), false, "Removed the draft.");
  form.removeDraft();
});

on("pick", "click", () =>
  pick((next) => replace(next, true, "Filled the brief from the session.")),
);

on("open", "click", () => byId("file").click());

on("file", "change", async () => {
  const input = typed("file", HTMLInputElement);
  const file = input.files?.[0];
  if (!file) return;
  try {
    replace(await api.open(file), true, `Opened ${file.name}.`);
  } catch (error) {
    toast(`Cannot open ${file.name}. ${sentence(error)}`);
  }
  // Otherwise the same file could not be chosen twice.
  input.value = "";
});

on("copy", "click", async () => {
  await navigator.clipboard.writeText(result.previewed() ?? "").catch(() => {
    throw new Error("the browser refused the clipboard; select the preview's text, or download it");
  });
  toast("Copied to the clipboard.");
});

on("downloads", "click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const link = make("a", "");
  link.href = URL.createObjectURL(await api.render(form.read(), target.value));
  link.download = target.dataset.name ?? "";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  // Browsers will not save a file whose name starts with a dot.
  if (target.value === "badger")
    toast("Rename the file to .badger-handoff, then run `badger continue` beside it.");
});

const draft = form.loadDraft();
if (draft) {
  load(draft.form, draft.built);
  byId("draft-state").textContent = "Draft restored";
} else {
  load(await api.example(), false);
  byId("draft-state").textContent = "An example to start from";
}
