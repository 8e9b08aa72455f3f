// Streamlit empties the address on a page switch, and adds a history entry for each change to it.
// Here the address always names the analysis, and Back leads to the page or analysis before.
if (!window.pcaAddressKept) {
  window.pcaAddressKept = true;
  const subject = (url) => url.searchParams.get("analysis") ?? url.searchParams.get("dataset");
  const push = history.pushState;

  history.pushState = (state, title, address) => {
    const here = new URL(location.href);
    const next = new URL(address, here);
    if (!subject(next)) next.search = here.search;
    const stays = next.pathname === here.pathname && [null, subject(next)].includes(subject(here));
    (stays ? history.replaceState : push).call(history, state, title, next);
  };

  // So that a page opened in a new tab shows the same analysis.
  document.addEventListener("pointerdown", (event) => {
    const link = event.target.closest?.("a[href]");
    if (link?.origin === location.origin) link.search = location.search;
  });
}
