// The lanes of each core. A bar is [start, end, site, instructions, busy time].
(() => {
  const LABEL = data.cores[0][0].length > 8 ? 104 : 64, LANE = 7, GAP = 8;
  const [canvas, axis, tip] = ["timeline", "axis", "tip"].map((id) => document.getElementById(id));
  const colourOf = (name) => getComputedStyle(document.body).getPropertyValue("--" + name);
  const colours = data.pipes.map((pipe) => colourOf(pipe) || colourOf("other"));
  const labels = [], places = [];  // of each core, and of each lane
  let height = 0;
  for (const [core, pipes] of data.cores) {
    const tall = Math.max(2, pipes.length) * LANE;
    labels.push([core, height + tall / 2 + 4]);
    pipes.forEach((pipe, index) => places.push({ core, pipe, y: height + index * LANE }));
    height += tall + GAP;
  }
  let from = 0, span = data.duration, drag = null;

  const scale = () => (canvas.clientWidth - LABEL) / span;
  const timeAt = (x) => from + (x - LABEL) / scale();

  function firstEndingAfter(bars, time) {
    let low = 0, high = bars.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (bars[middle][1] < time) low = middle + 1; else high = middle;
    }
    return low;
  }

  function surface(element, height) {
    element.style.height = height + "px";
    element.width = element.clientWidth * devicePixelRatio;
    element.height = height * devicePixelRatio;
    const context = element.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, sans-serif";
    context.fillStyle = "#5a6372";
    return context;
  }

  function draw() {
    const lanes = surface(canvas, height), ruler = surface(axis, 20), perMicrosecond = scale();
    for (const [core, y] of labels) lanes.fillText(core, 0, y);
    const power = 10 ** Math.floor(Math.log10(span / 5));
    const step = power * [5, 2, 1].find((factor) => factor * power <= span / 5);
    lanes.fillStyle = "#e6e9ee";
    for (let tick = Math.ceil(from / step); tick * step < from + span; tick++) {
      const x = LABEL + (tick * step - from) * perMicrosecond;
      ruler.fillText(Number((tick * step).toPrecision(9)) + " µs", x + 2, 14);
      lanes.fillRect(x, 0, 1, height);
    }
    data.lanes.forEach((bars, lane) => {
      const { pipe, y } = places[lane];
      lanes.fillStyle = colours[pipe];
      for (let i = firstEndingAfter(bars, from); i < bars.length && bars[i][0] < from + span; i++) {
        const [start, end, , , busy] = bars[i];
        const left = Math.max(0, start - from) * perMicrosecond, width = (end - from) * perMicrosecond - left;
        lanes.globalAlpha = Math.max(0.1, Math.min(1, busy / (end - start)));
        lanes.fillRect(LABEL + left, y, width > 4 ? Math.min(width - 1, canvas.clientWidth) : width, LANE - 1);
      }
    });
  }

  function show(newFrom, newSpan) {
    span = Math.min(data.duration, Math.max(0.01, newSpan));
    from = Math.min(data.duration - span, Math.max(0, newFrom));
    draw();
  }

  function zoom(event, factor) {
    const time = timeAt(event.offsetX);
    show(time - (time - from) * factor, span * factor);
  }

  function describe(event) {
    const lane = places.findIndex(({ y }) => y <= event.offsetY && event.offsetY < y + LANE), bars = data.lanes[lane] || [];
    const time = timeAt(event.offsetX), slack = 2 / scale(), bar = bars[firstEndingAfter(bars, time - slack)];
    tip.hidden = !bar || bar[0] > time + slack;
    if (tip.hidden) return;
    const { core, pipe } = places[lane], more = bar[3] > 1 ? ` and ${bar[3] - 1} more` : "";
    tip.textContent = `${data.sites[bar[2]]}${more}\n${core}, ${data.pipes[pipe]}: ${bar[4]} µs from ${bar[0]} µs`;
    tip.style.left = Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)) + "px";
    tip.style.top = event.clientY - tip.offsetHeight - 8 + "px";
  }

  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event, event.deltaY > 0 ? 1.3 : 1 / 1.3);
  }, { passive: false });
  canvas.ondblclick = (event) => zoom(event, event.shiftKey ? 4 : 1 / 4);
  canvas.onpointerdown = (event) => { drag = timeAt(event.offsetX); canvas.setPointerCapture(event.pointerId); };
  canvas.onpointerup = canvas.onpointercancel = () => { drag = null; };
  canvas.onpointermove = (event) => (drag === null ? describe(event) : show(from + drag - timeAt(event.offsetX), span));
  canvas.onpointerleave = () => { tip.hidden = true; };
  document.getElementById("reset").onclick = () => show(0, data.duration);
  addEventListener("resize", draw);
  draw();
})();
