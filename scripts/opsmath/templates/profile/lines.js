// Shows the source of a place, which is "file's number:line", with all that the line waits for.
(() => {
  const all = (selector) => document.querySelectorAll(selector);
  const first = document.querySelector("#costs tr[data-place]");
  if (!first) return;

  function show(place) {
    const [file, line] = place.split(":"), source = document.getElementById("source" + file);
    for (const each of all(".source")) each.hidden = each !== source;
    for (const wait of all("[data-waits]")) wait.hidden = wait.dataset.waits !== place;
    for (const chosen of all(".chosen")) chosen.classList.remove("chosen");
    document.querySelector(`#costs tr[data-place="${place}"]`)?.classList.add("chosen");
    document.getElementById("place").textContent = `${source.dataset.file}:${line}`;
    const text = source.children[line - 1];
    if (!text) return;
    text.classList.add("chosen");
    source.scrollTop = text.offsetTop - source.clientHeight / 2;
  }

  addEventListener("click", (event) => {
    const target = event.target.closest("[data-place]");
    if (!target) return;
    event.preventDefault();
    show(target.dataset.place);
    document.getElementById("viewer").scrollIntoView({ block: "nearest" });
  });
  show(first.dataset.place);
})();
