// The map of branches: a click on a cell filters the table, and the arrow keys move among the cells.

function setUpMap() {
  const cells = [...(byId("map")?.querySelectorAll("button") ?? [])].map((button) => ({
    button,
    from: Number(button.dataset.from),
    to: Number(button.dataset.to),
    count: Number(button.dataset.count),
  }));
  if (!cells.length) return;
  const down = [...cells].sort((a, b) => a.to - b.to || a.from - b.from);
  // Moving on from the end of a row or column leads to the next, so that every cell can be reached.
  const moves = { ArrowRight: [cells, 1], ArrowLeft: [cells, -1], ArrowDown: [down, 1], ArrowUp: [down, -1] };

  for (const cell of cells) {
    cell.button.addEventListener("focus", () =>
      cells.forEach((each) => (each.button.tabIndex = each === cell ? 0 : -1)),
    );
    cell.button.addEventListener("keydown", (event) => {
      if (!(event.key in moves)) return;
      event.preventDefault();
      const [order, step] = moves[event.key];
      order[order.indexOf(cell) + step]?.button.focus();
    });
    cell.button.addEventListener("click", () => {
      state.link = state.link === cell ? null : cell;
      refresh();
      table.querySelector("tbody button")?.focus({ preventScroll: true });
      byId("rules").scrollIntoView();
    });
  }
  cells[0].button.tabIndex = 0;
  on("list", () => cells.forEach((cell) => cell.button.setAttribute("aria-pressed", cell === state.link)));
}
