// Turns links to clusterbook's calculators, and <div class="clusterbook"> elements, into frames.
// Whoever edits the page is not trusted: only pages beside this script are framed, and their words stay text.
(() => {
  "use strict";
  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement)) return;
  const base = new URL(".", script.src);
  // A cluster's name may have spaces and accents, but no encoded slash or dot.
  const PAGE = /^((?:[\w.-]|%20|%[89A-F][\dA-F])+)\/([\w-]+)\.html(?:#|$)/;
  const MAX_HEIGHT = 20000;
  const STYLE = "all:initial;display:block;width:100%;height:480px;color-scheme:normal;";
  // On another origin than the host's, a frame may keep its own, and with it the browser's cache.
  // A file needs its own to load the files beside it.
  const SANDBOX =
    "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox" +
    (base.origin === location.origin && base.protocol !== "file:" ? "" : " allow-same-origin");

  /** @type {Map<HTMLIFrameElement, string>} The key under which each frame's entries are kept. */
  const places = new Map();

  /**
   * A frame whose sandbox forbids storage has the host keep its entries, for as long as the tab.
   * @param {string} place
   * @param {unknown} [entries] Replaces those kept so far.
   */
  function keptFor(place, entries) {
    try {
      if (entries) sessionStorage.setItem(place, JSON.stringify(entries));
      return JSON.parse(sessionStorage.getItem(place) ?? "{}");
    } catch {
      return {};
    }
  }

  /**
   * Puts the page at `url` in place of what `holder` holds, if it is one of ours.
   * @param {HTMLElement} holder
   * @param {URL} url
   */
  function embed(holder, url) {
    const page = url.href.startsWith(base.href) && PAGE.exec(url.href.slice(base.href.length));
    // A visual editor would save the frame into the page.
    if (!page || holder.isContentEditable) return;
    const text = holder.dataset.title || holder.textContent?.trim();
    const title = text && !text.includes("://") ? text : `${page[1]}: ${page[2]}`;
    // The link stays until the frame answers, which a blocked frame never does.
    const link = Object.assign(document.createElement("a"), { href: url.href, textContent: title });

    // Without its theme, the address stays the same from one visit to the next.
    const place = ["clusterbook", location.pathname + location.search, places.size, url.href].join("\n");
    const themed = /[#&]theme=/.test(url.hash);
    if (!themed) url.hash += `${url.hash ? "&" : ""}theme=${themeAround(holder)}`;
    const frame = Object.assign(document.createElement("iframe"), { title, loading: "lazy", allow: "clipboard-write" });
    frame.setAttribute("sandbox", SANDBOX);
    frame.dataset.clusterbook = themed ? "" : "follows-theme";
    frame.style.cssText = STYLE.replaceAll(";", "!important;");
    frame.name = JSON.stringify({ clusterbook: place, kept: keptFor(place) });
    places.set(frame, place);
    frame.src = url.href;
    holder.replaceChildren(link, frame);
  }

  /**
   * Most wikis ignore the reader's preference, so the host's own text tells which theme suits it.
   * @param {HTMLElement} element
   */
  function themeAround(element) {
    const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g)?.map(Number) ?? [];
    return red + green + blue > 3 * 128 ? "dark" : "light";
  }

  /** @param {HTMLElement} element */
  function addressOf(element) {
    const { cluster = "", widget = "" } = element.dataset;
    const url = new URL(`./${encodeURIComponent(cluster)}/${encodeURIComponent(widget)}.html`, base);
    const inputs = new URLSearchParams();
    for (const { name, value } of element.attributes) {
      const input = /^data-(?!(?:cluster|widget|title)$)(.+)/.exec(name);
      if (input) inputs.append(input[1].replaceAll("-", "_"), value);
    }
    url.hash = inputs.toString();
    return url;
  }

  function scan() {
    for (const element of document.querySelectorAll(".clusterbook[data-widget]")) {
      if (element instanceof HTMLElement && !element.querySelector("iframe")) embed(element, addressOf(element));
    }
    for (const link of document.querySelectorAll("p > a:only-child")) {
      if (!(link instanceof HTMLAnchorElement && link.href.startsWith(base.href))) continue;
      const paragraph = link.parentElement;
      if (paragraph && paragraph.textContent?.trim() === link.textContent?.trim()) embed(paragraph, new URL(link.href));
    }
  }

  function ourFrames() {
    const frames = [...document.querySelectorAll("iframe")];
    return frames.filter((frame) => "clusterbook" in frame.dataset && frame.src.startsWith(base.href));
  }

  /** A message, because a new address would undo what the reader has typed. */
  function sendThemes() {
    for (const { dataset, contentWindow, parentElement } of ourFrames()) {
      if (!dataset.clusterbook || !parentElement) continue;
      contentWindow?.postMessage({ clusterbook: "theme", theme: themeAround(parentElement) }, "*");
    }
  }

  addEventListener("message", ({ source, data }) => {
    const frame = data?.clusterbook && ourFrames().find(({ contentWindow }) => contentWindow === source);
    if (!frame) return;
    if (data.clusterbook === "keep") keptFor(places.get(frame) ?? "", data.kept);
    if (data.clusterbook !== "height" || !Number.isFinite(data.height) || data.height <= 0) return;
    frame.style.setProperty("height", `${Math.min(Math.ceil(data.height), MAX_HEIGHT)}px`, "important");
    frame.previousSibling?.remove();
    sendThemes();
  });

  function start() {
    scan();
    new MutationObserver(scan).observe(document, { childList: true, subtree: true });
    // Hosts switch themes with an attribute on one of these, or follow the reader's system.
    for (const root of [document.documentElement, document.body]) {
      new MutationObserver(sendThemes).observe(root, { attributes: true });
    }
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", sendThemes);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
