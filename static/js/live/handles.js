// Buttons laid over a chart, which a mouse, a finger or the arrow keys move. They know nothing of what they stand for.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// `acts` has begin(), move(index, x, y) in pixels, nudge(index, right, up), add(x, y), remove(index) and end().
export function handles(layer, acts) {
  const indexOf = (button) => [...layer.children].indexOf(button);
  const drags = new Map(); // a pointer -> what it holds
  let places = [], nudged, pressed, pressedBefore;
  const within = ({ clientX, clientY }, { left, top } = layer.getBoundingClientRect()) => [clientX - left, clientY - top];

  // Buttons overlap where points are close, so the nearest one is taken, whichever is on top.
  function nearest(event) {
    const [x, y] = within(event), distances = places.map((place) => Math.hypot(place[0] - x, place[1] - y));
    return distances.indexOf(Math.min(...distances));
  }

  layer.addEventListener("pointerdown", (event) => {
    [pressedBefore, pressed] = [pressed, { target: event.target, at: within(event) }];
    if (event.target === layer || event.button) return;
    const index = nearest(event), [x, y] = within(event);
    drags.set(event.pointerId, { index, from: [x, y], offset: [places[index][0] - x, places[index][1] - y] });
    layer.children[index].setPointerCapture(event.pointerId);
    layer.children[index].focus({ preventScroll: true });
  });
  layer.addEventListener("mousedown", (event) => event.preventDefault()); // or the button on top would take the focus
  layer.addEventListener("pointermove", (event) => {
    const drag = drags.get(event.pointerId), [x, y] = within(event);
    if (!drag || (!drag.hasBegun && Math.hypot(x - drag.from[0], y - drag.from[1]) < 3)) return;
    if (!drag.hasBegun) acts.begin();
    [drag.hasBegun, nudged] = [true, null];
    acts.move(drag.index, x + drag.offset[0], y + drag.offset[1]);
  });
  layer.addEventListener("lostpointercapture", ({ pointerId }) => drags.delete(pointerId) && acts.end());
  // Or a quick drag counts as a flick, and the next tap is spent on stopping it.
  layer.addEventListener("touchmove", (event) => drags.size && event.preventDefault(), { passive: false });
  layer.addEventListener("pointerup", (event) => {
    if (event.target !== layer || pressed?.target !== layer || event.button) return;
    const [x, y] = within(event);
    if (Math.hypot(x - pressed.at[0], y - pressed.at[1]) < 10) acts.add(x, y);
  });
  // A double click on the bare chart has just added the point that it would remove.
  layer.addEventListener("dblclick", (event) => {
    if (event.target !== layer && pressedBefore?.target !== layer) acts.remove(nearest(event));
  });
  layer.addEventListener("keydown", (event) => {
    const index = indexOf(event.target), arrow = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || ["Delete", "Backspace"].includes(event.key))) return;
    event.preventDefault();
    if (!arrow) return acts.remove(index);
    if (nudged !== event.target) acts.begin(); // A run of presses is one move.
    nudged = event.target;
    acts.nudge(index, ...arrow.map((step) => step * (event.shiftKey ? 10 : 1)));
  });
  layer.addEventListener("keyup", ({ key }) => ARROWS[key] && acts.end());

  return {
    // Each is { place, name }.
    show(wanted) {
      places = wanted.map(({ place }) => place);
      for (const [pointer, { index }] of drags) if (index >= wanted.length) drags.delete(pointer);
      while (layer.children.length > wanted.length) layer.lastChild.remove();
      wanted.forEach(({ place: [x, y], name }, index) => {
        const button = layer.children[index] ?? layer.appendChild(document.createElement("button"));
        button.ariaLabel = name;
        Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
      });
    },
    focus: (index) => layer.children[index]?.focus({ preventScroll: true }),
    endRun: () => (nudged = null),
    indexOf,
  };
}
