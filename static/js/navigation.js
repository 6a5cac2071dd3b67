// How htmx's answers reach the page: progress, refusals, the part that follows the answer, and Back and Forward.
(() => {
  const UNREACHABLE = "The site could not be reached. Check your connection and try again";
  const byId = (id) => document.getElementById(id);
  const on = (name, listener) => document.addEventListener(name, listener);
  const address = () => location.pathname + location.search;
  const scrolls = new Map(); // an address -> how far down it was left
  let shown = address(); // the address that <main> belongs to
  let pending, progressTimer, restText;

  // Back and Forward are asked for by <body>.
  const isTravel = (source) => source === document.body;
  const isInPlace = (source) =>
    isTravel(source) ? byId("view")?.getAttribute("action") === location.pathname : source.matches("[data-in-place]");

  function showProblem(source, message) {
    source.dispatchEvent(new CustomEvent("showfit:problem", { bubbles: true, detail: message }));
  }

  // A double click sends once.
  function fingerprint({ elt, triggeringEvent }) {
    const fields = elt.matches("form") ? [...new FormData(elt, triggeringEvent?.submitter)] : [];
    return JSON.stringify(fields, (_, value) => (value instanceof File ? [value.name, value.size, value.lastModified] : value));
  }
  on("htmx:confirm", (event) => {
    const { elt, verb } = event.detail;
    if (verb === "post" && pending?.elt === elt && pending.sent === fingerprint(event.detail)) event.preventDefault();
  });

  on("htmx:configRequest", ({ detail: { elt, target, headers } }) => {
    if (target.matches("main") && !isInPlace(elt) && !isTravel(elt)) headers["Showfit-Part"] = "answer";
  });

  // A quick answer shows no progress at all, so that the page does not flicker.
  on("htmx:beforeRequest", ({ detail: { xhr, target, requestConfig } }) => {
    if (!target.matches("main")) return;
    pending = { xhr, elt: requestConfig.elt, sent: fingerprint(requestConfig) };
    clearTimeout(progressTimer);
    byId("progress").removeAttribute("value");
    progressTimer = setTimeout(() => { byId("progress").hidden = false; }, 200);
    xhr.addEventListener("loadend", () => finish(xhr));
  });
  on("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
    const bar = byId("progress"), sending = loaded < total;
    if (sending) bar.value = loaded / total; else bar.removeAttribute("value");
    if (total > 1e6) byId("status").textContent = sending ? `Uploading: ${Math.floor(10 * loaded / total) * 10}%` : "Reading and fitting…";
  });
  function finish(xhr) {
    if (pending?.xhr !== xhr) return;
    pending = undefined;
    clearTimeout(progressTimer);
    byId("progress").hidden = true;
    byId("status").textContent = "";
    queueMicrotask(() => pending || shown === address() || showStranded());
  }
  on("htmx:sendError", ({ target }) => isTravel(target) || showProblem(target, `${UNREACHABLE}; nothing you entered is lost.`));

  on("htmx:beforeSwap", ({ detail }) => {
    const source = detail.requestConfig.elt;
    const isPage = detail.xhr.status < 400 && detail.serverResponse.includes('<main id="main"');
    if (!isPage && keepsThePage(source, detail.serverResponse)) detail.shouldSwap = false;
    else if (detail.target.matches("main")) {
      detail.swapOverride = isInPlace(source) ? "morph show:none" : `page show:${isTravel(source) ? "none" : "window:top"}`;
      // The server starts on the rest while the browser is busy with the answer.
      const rest = detail.xhr.getResponseHeader("Showfit-Rest");
      restText = rest && fetchRest(rest);
    }
  });

  // A refusal goes beside its cause, on the page as it stands.
  function keepsThePage(source, html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const [problem, refusal] = [page.querySelector("[data-problem]"), page.getElementById("refusal")];
    const place = source.matches("[data-keep-on-error]") ? source : byId("more-options");
    if (refusal && place && !isTravel(source)) {
      if (source.matches("[data-submit-on-change]")) source.reset();
      source.closest("dialog")?.close();
      byId("refusal")?.remove();
      place.after(refusal);
      htmx.process(refusal);
      refusal.focus();
      return true;
    }
    if (problem ? source.matches("a, body") : page.querySelector("main#main")) return false;
    showProblem(source, problem?.textContent ?? "The site could not answer. Try again in a moment.");
    return true;
  }

  on("htmx:afterSettle", ({ target: main, detail }) => {
    if (!main.matches("main")) return;
    const source = detail.requestConfig.elt;
    shown = address();
    main.inert = false;
    if (isTravel(source) && scrolls.has(shown)) scrollTo(0, scrolls.get(shown));
    const error = main.querySelector(".notice.error[tabindex]:not([hidden]), #refusal");
    if (error && !("typing" in main.dataset)) {
      error.focus();
      requestAnimationFrame(() => error.scrollIntoView({ block: "nearest" })); // htmx has yet to scroll to the top.
    } else if (document.activeElement === document.body) main.focus({ preventScroll: true });
    const news = [...main.querySelectorAll(source.matches("[data-in-place]") ? "[data-announce-in-place]" : "[data-announce]")];
    byId("announcer").textContent = news.map((each) => each.textContent).join(" ") || document.title;
    const pressed = detail.requestConfig.triggeringEvent?.submitter;
    if (pressed && !error && isInPlace(source)) reveal(news, document.activeElement.matches("input") ? document.activeElement : pressed);
    if (restText) placeRest(byId("rest-pending"), restText);
  });

  // An answer that lies just under a control at the foot of the screen would come unseen.
  function reveal(news, control) {
    const { top } = control.getBoundingClientRect();
    const isJustUnder = ({ bottom }) => bottom > top && bottom < top + innerHeight / 3;
    if (top > 0 && top < innerHeight) news.find((each) => isJustUnder(each.getBoundingClientRect()))?.scrollIntoView({ block: "nearest" });
  }

  const fetchRest = (url) =>
    fetch(url, { headers: { "Showfit-Part": "rest" } }).then((answer) => answer.ok && answer.text()).catch(() => false);

  async function placeRest(gap, text) {
    const painted = new Promise((resume) => (document.hidden ? resume() : requestAnimationFrame(() => setTimeout(resume))));
    const [html] = await Promise.all([text, painted]);
    if (!gap?.isConnected) return;
    if (!html) return gap.querySelector("[hidden]").removeAttribute("hidden");
    htmx.swap(gap, html, { swapStyle: "outerHTML", settleDelay: 0 });
    byId(location.hash.slice(1))?.scrollIntoView();
  }

  // htmx's own way back neither drops an overtaken answer nor reports a failed one.
  on("htmx:historyCacheMiss", (event) => event.preventDefault());
  on("htmx:beforeHistoryUpdate", () => scrolls.set(shown, scrollY));
  addEventListener("popstate", travel);
  addEventListener("online", travel);
  on("click", ({ target }) => target.matches("#travel-again") && travel());

  function travel() {
    const main = byId("main");
    if (!main.inert) scrolls.set(shown, scrollY);
    main.inert = shown !== address();
    if (main.inert) htmx.ajax("GET", address(), { source: document.body }).catch(() => {});
    else if (pending && isTravel(pending.elt)) pending.xhr.abort();
  }

  // The address has moved on and its page did not come, so the old page must not stand in for it.
  function showStranded() {
    const main = byId("main");
    shown = undefined;
    main.inert = false;
    main.replaceChildren(byId("stranded").content.cloneNode(true));
    document.title = "Not reached · Showfit";
    main.querySelector(".notice").focus();
    main.dispatchEvent(new Event("htmx:afterSwap", { bubbles: true }));
  }
})();
