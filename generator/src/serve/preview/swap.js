// Replaces the page's body and runs its scripts again, which takes a browser far less time than a reload.
/* exported recordListeners, canSwap, swapPage */

/** The scripts that are known to bear running twice in one window. */
const REPEATABLE_SCRIPT = /(^|\/)(theme\/(boot|theme)|embed\/v1\/assets\/[^/]+|__clusterbook\/live)\.js(\?|$)/;

/**
 * All that a swap leaves as it is.
 * @param {Document} page
 */
function fixedPart(page) {
  const elements = page.head.querySelectorAll(":scope > :not(title, meta[name=description], meta[property])");
  return [...elements].map((element) => element.outerHTML).join("");
}

const loadedFixedPart = fixedPart(document);

/** @type {(() => void)[]} */
const listenerRemovals = [];

/** Listeners added from now on are the page's, and end with its body. */
function recordListeners() {
  const add = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (...listener) {
    const target = this ?? window;
    if (!(target instanceof Element)) listenerRemovals.push(() => target.removeEventListener(...listener));
    add.apply(target, listener);
  };
}

/** @param {Document} next */
function canSwap(next) {
  const scripts = [...document.scripts, ...next.scripts].filter(({ type }) => type !== "application/json");
  const isRepeatable = scripts.every((script) => REPEATABLE_SCRIPT.test(script.getAttribute("src") ?? ""));
  return document.readyState === "complete" && isRepeatable && fixedPart(next) === loadedFixedPart;
}

/**
 * @param {Document} next
 * @param {() => void} prepare Runs on the new body before it is painted.
 */
async function swapPage(next, prepare) {
  for (const remove of listenerRemovals.splice(0)) remove();
  document.title = next.title;
  document.body.replaceWith(next.body);
  const runs = [...document.head.querySelectorAll("script[defer]")].map((old) => {
    const script = Object.assign(document.createElement("script"), { async: false, defer: true });
    script.src = old.getAttribute("src") ?? "";
    old.replaceWith(script);
    return new Promise((resolve) => (script.onload = script.onerror = resolve));
  });
  prepare();
  await Promise.all(runs);
  document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
  dispatchEvent(new Event("load"));
}
