// Small helpers for the document. Text only ever enters it as text nodes, never as HTML.

/**
 * The element with this id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(string | Node)} children
 */
export function button(className, action, ...children) {
  const element = make("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/**
 * One of passdown's messages as a sentence.
 * @param {unknown} problem
 */
export function sentence(problem) {
  const text = problem instanceof Error ? problem.message : String(problem);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
}

let toastTimer = 0;

/**
 * Shows a passing message.
 * @param {string} message
 * @param {() => void} [undo]
 */
export function toast(message, undo) {
  const element = byId("toast");
  const hide = () => element.replaceChildren();
  element.replaceChildren(message);
  if (undo) {
    const action = () => {
      hide();
      undo();
    };
    element.append(button("", action, "Undo"));
  }
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(hide, undo ? 15_000 : 4_000 + 40 * message.length);
}
