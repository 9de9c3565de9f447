// Replaces the page's body and runs its scripts again, which takes a browser far less time than a reload.
/* exported recordListeners, canSwap, swapPage, renewStyles */
/* global pageState, restorePageState */

/** The scripts that a swap runs again. */
const RUN_AGAIN = 'head > script[defer]:is([src*="theme/theme.js"], [src*="embed/v1/assets/"])';
/** The scripts that need not run again. */
const LEFT_ALONE = 'script:is([type="application/json"], [src*="theme/boot.js"], [src$="__clusterbook/live.js"])';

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
  const scripts = [...document.scripts, ...next.scripts];
  const areKnown = scripts.every((script) => script.matches(`${RUN_AGAIN}, ${LEFT_ALONE}`));
  return document.readyState === "complete" && areKnown && fixedPart(next) === loadedFixedPart;
}

/**
 * Says whether the scripts ran without an error, as a site's own may not when it runs a second time.
 * @param {Document} next
 */
async function swapPage(next) {
  const [state, hasTarget] = [pageState(), document.querySelector(":target") !== null];
  for (const remove of listenerRemovals.splice(0)) remove();
  document.title = next.title;
  document.body.replaceWith(next.body);
  // Only following the fragment again makes an element of the new body the target.
  if (hasTarget) location.replace(location.href);
  // The place is restored before the next paint, and the values once there are scripts to hear of them.
  restorePageState({ ...state, values: {} });

  let hasFailed = false;
  addEventListener("error", () => (hasFailed = true));
  await Promise.all([...document.querySelectorAll(RUN_AGAIN)].map(runAgain));
  document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
  restorePageState(state);
  dispatchEvent(new Event("load"));
  return !hasFailed;
}

/**
 * Loads each of the site's stylesheets again. The old one stays until then, so that the page does not flash.
 * @param {number} version
 */
function renewStyles(version) {
  const links = /** @type {HTMLLinkElement[]} */ ([...document.head.querySelectorAll("link[rel=stylesheet]")]);
  const renew = async (/** @type {HTMLLinkElement} */ old) => {
    const url = new URL(old.href);
    if (url.origin !== location.origin || url.pathname.includes("/embed/v1/assets/")) return;
    url.searchParams.set("build", String(version));
    const link = Object.assign(/** @type {HTMLLinkElement} */ (old.cloneNode()), { href: url.href });
    old.after(link);
    await new Promise((resolve) => (link.onload = link.onerror = resolve));
    old.remove();
  };
  return Promise.all(links.map(renew));
}

/** @param {Element} old */
function runAgain(old) {
  const script = Object.assign(document.createElement("script"), { async: false, defer: true });
  script.src = old.getAttribute("src") ?? "";
  old.replaceWith(script);
  return new Promise((resolve) => (script.onload = script.onerror = resolve));
}
