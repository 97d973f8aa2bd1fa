document.body.classList.add("running");
setUpFilters();
setUpTable();
setUpExplanation();
setUpPlot();
setUpMap();
setUpSweep();
readControls();

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("search").focus();
});
