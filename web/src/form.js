// The inputs, and the draft that the browser keeps of them.

/** @import { Form } from "./api.js" */
import { byId, typed } from "./dom.js";

const DRAFT = "passdown.draft.1";

const fields = [...byId("form").querySelectorAll("textarea")];
const capacity = typed("capacity", HTMLInputElement);
const title = typed("title", HTMLInputElement);
const mode = typed("mode", HTMLSelectElement);

/** @type {string | null} */
let base = null;

/** @returns {Form} */
export function read() {
  return {
    fields: Object.fromEntries(fields.map((field) => [field.id, field.value])),
    capacity: capacity.value,
    mode: mode.value,
    title: title.value,
    base,
  };
}

/** @param {Form} form */
export function fill(form) {
  for (const field of fields) field.value = form.fields[field.id] ?? "";
  capacity.value = form.capacity;
  title.value = form.title ?? "";
  mode.value = form.mode;
  mode.value ||= "handoff";
  base = form.base ?? null;
  showErrors({});
}

/**
 * Puts each message beside its input, and returns the first input that has one.
 * @param {Record<string, string>} errors
 */
export function showErrors(errors) {
  const inputs = [...fields, capacity];
  for (const input of inputs) {
    byId(`${input.id}-error`).textContent = errors[input.id] ?? "";
    input.setAttribute("aria-invalid", String(input.id in errors));
  }
  return inputs.find((input) => input.id in errors);
}

/** @param {boolean} built Whether the packet is on show, and so should be after a reload. */
export function saveDraft(built) {
  try {
    localStorage.setItem(DRAFT, JSON.stringify({ form: read(), built }));
    byId("draft-state").textContent = "Draft saved in this browser";
  } catch {
    byId("draft-state").textContent = "Draft not saved: storage is full or blocked";
  }
}

/** @returns {{form: Form, built: boolean} | null} */
export function loadDraft() {
  try {
    const draft = JSON.parse(localStorage.getItem(DRAFT) ?? "null");
    return draft?.form?.fields && typeof draft.form.capacity === "string" ? draft : null;
  } catch {
    return null;
  }
}

export function removeDraft() {
  try {
    localStorage.removeItem(DRAFT);
  } catch {
    // Storage is blocked, so there is no draft.
  }
  byId("draft-state").textContent = "An example to start from";
}
