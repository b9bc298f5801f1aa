"""The JavaScript that watcher runs in a page."""

LONGEST_TIMER_SECONDS = 3

# Runs before the page's own scripts. WebRTC is the one way out that needs no name resolved.
PREPARE = f"""(() => {{
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  const setTimer = window.setTimeout, due = Symbol.for("timers due");
  window.setTimeout = function (action, delay) {{
    if (delay <= {LONGEST_TIMER_SECONDS * 1000})
      window[due] = Math.max(window[due] || 0, performance.now() + Number(delay));
    return setTimer.apply(window, arguments);
  }};
  const asked = (window[Symbol.for("asked")] = new Set()), ask = window.fetch;
  const note = url => {{
    const entry = [String(url)];
    asked.add(entry);
    return () => asked.delete(entry);
  }};
  window.fetch = function (what) {{
    return ask.apply(window, arguments).finally(note(what?.url ?? what));
  }};
  const open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, url) {{
    const begin = () => this.addEventListener("loadend", note(url), {{once: true}});
    this.addEventListener("loadstart", begin, {{once: true}});
    return open.apply(this, arguments);
  }};
}})()"""

# Whether the document is still loading, what it has asked for and not got, whether a timer has yet
# to fire, and a hash of its text.
PROGRESS = """() => {
  const text = document.documentElement?.textContent ?? "";
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  const asked = [...window[Symbol.for("asked")] ?? []].map(([url]) => {
    try { return new URL(url, document.baseURI).href } catch { return url }
  });
  const timers = performance.now() < window[Symbol.for("timers due")];
  return [document.readyState !== "complete", asked, timers, hash];
}"""

# The document as a reader sees it: with the contents of web components, and without <noscript>.
MARKUP = """() => {
  const inert = document.implementation.createHTMLDocument("");
  const shown = node => {
    const slotted = node.localName === "slot" ? node.assignedNodes?.() : null;
    return slotted?.length ? slotted : (node.shadowRoot ?? node).childNodes;
  };
  const copy = node => {
    const twin = inert.importNode(node, false);
    for (const child of shown(node)) if (child.localName !== "noscript") twin.appendChild(copy(child));
    return twin;
  };
  return "<!DOCTYPE html>" + (document.documentElement ? copy(document.documentElement).outerHTML : "");
}"""
