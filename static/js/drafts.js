// What was typed or pasted in a form[data-draft] and is not yet fitted. Once it is, only Back brings it up again.
// A draft that holds an analysis's data goes when that is deleted or erased. One that was only typed `beside` an
// analysis, perhaps by a viewer, goes when that is deleted.
window.showfitDrafts = (() => {
  const PREFIX = "showfit:", SENDING = `${PREFIX}sending`;
  const unstored = new Map(); // drafts that storage refused, which still outlast a swap of the page
  const keyOf = (form) => PREFIX + form.dataset.draft;
  let wentBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

  // Storage may be full or switched off, and then even naming it throws.
  function attempt(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }
  const stored = (store, key) => attempt(() => JSON.parse(window[store].getItem(key)));
  const unfitted = (key) => unstored.get(key) ?? stored("localStorage", key);

  function discard(key) {
    unstored.delete(key);
    attempt(() => [localStorage, sessionStorage].forEach((store) => store.removeItem(key)));
  }

  function read(form) {
    const draft = unfitted(keyOf(form)) ?? (wentBack ? stored("sessionStorage", keyOf(form)) : null);
    return draft && (draft.version ?? "whole") === (form.dataset.version ?? "whole") ? draft : null;
  }

  // Says whether it will outlast a reload.
  function write(form, contents) {
    const key = keyOf(form), draft = { ...contents, analysis: form.elements.editing?.value, version: form.dataset.version };
    discard(key); // first, so that a failed write leaves no stale draft behind
    if (attempt(() => (localStorage.setItem(key, JSON.stringify(draft)), true))) return true;
    unstored.set(key, draft);
    return false;
  }

  // A question may stand between sending a draft and its result.
  function followSending(root) {
    if (location.pathname.startsWith("/upload/")) return;
    const key = attempt(() => sessionStorage.getItem(SENDING));
    const result = location.pathname.match(/^\/a\/(\w+)\/(?!edit-data)/)?.[1];
    const draft = key && unfitted(key);
    discard(SENDING);
    // A form that is loaded afresh got no answer: it was reloaded while it waited, or after a download.
    const isUnanswered = root === document.body && [...document.forms].some((form) => keyOf(form) === key);
    if (!draft || !result || wentBack || isUnanswered) return;
    discard(key);
    attempt(() => sessionStorage.setItem(key, JSON.stringify({ ...draft, result })));
  }

  function discardThoseOfLostData() {
    for (const store of ["localStorage", "sessionStorage"]) {
      for (const key of attempt(() => Object.keys(window[store])) ?? []) {
        const { analysis, version = "whole", result, beside } = (key.startsWith(PREFIX) && stored(store, key)) || {};
        const discardIf = (id, isLost) =>
          id && fetch(`/a/${id}/edit-data/`, { method: "HEAD" }).then((answer) => isLost(answer) && window[store].removeItem(key)).catch(() => {});
        const isNoLonger = (expected) => ({ ok, status, headers }) => (ok ? headers.get("Showfit-Data") !== expected : [404, 410].includes(status));
        discardIf(analysis, isNoLonger(version));
        discardIf(result, isNoLonger("whole"));
        discardIf(beside, ({ status }) => status === 410);
      }
    }
  }

  function keepText(textarea) {
    const save = () => (textarea.value ? write(textarea.form, { text: textarea.value }) : discard(keyOf(textarea.form)));
    textarea.value ||= read(textarea.form)?.text ?? "";
    textarea.addEventListener("input", save);
    textarea.form.addEventListener("submit", save);
  }

  addEventListener("popstate", () => (wentBack = true));
  addEventListener("pageshow", ({ persisted }) => (wentBack ||= persisted));
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("a:not([href^='#'])")) return;
    wentBack = false;
    discard(SENDING);
  }, true);
  document.addEventListener("submit", ({ target }) => {
    wentBack = false;
    if (target.dataset.draft) attempt(() => sessionStorage.setItem(SENDING, keyOf(target)));
    else if (!location.pathname.startsWith("/upload/")) discard(SENDING);
  }, true);

  htmx.onLoad((root) => {
    if (!root.matches("body, main")) return;
    if (root.querySelector("[data-forgotten]")) return unstored.clear();
    followSending(root);
    root.querySelectorAll("[data-draft] textarea[name=text]").forEach(keepText);
    // Deleting and erasing are each followed by a message; what was done elsewhere is noticed at the next form.
    if (root.querySelector("main > p.notice, [data-draft]")) discardThoseOfLostData();
  });

  return { read, write };
})();
