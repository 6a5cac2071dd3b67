// The chart beside the home page's grid. The server fits the cells as it would for the result, and stores nothing,
// so the reading of the cells, the choice of x and y and the line cannot differ from the real ones.
const PAUSE = 120; // milliseconds, which gather quick typing into one request
const busy = new WeakSet();

export default async function follow(place, form) {
  const typed = () => form.elements.grid.value + form.elements.pasted.value;
  if (busy.has(place)) return;
  busy.add(place);
  let asked;
  while (place.isConnected && asked !== typed()) {
    place.ariaBusy = true; // which fades a chart that has been out of date for more than a moment
    await new Promise((resume) => setTimeout(resume, PAUSE));
    asked = typed();
    const answer = asked && fetch(place.dataset.from, { method: "POST", body: new FormData(form) });
    const html = answer && (await answer.then((response) => (response.ok ? response.text() : "")).catch(() => ""));
    // On a slow connection the typing is always ahead, so a chart that is behind is shown too.
    if (html || asked === typed()) place.innerHTML = html;
    // Once it has a place, it keeps that until the grid is empty, so that the page does not jump.
    place.hidden = !asked || (place.hidden && !html);
  }
  place.ariaBusy = null;
  busy.delete(place);
}
