// Of an upload that was cut off, Streamlit shows the browser's own error, on the file and its tip.
if (!window.pcaUploadsExplained) {
  window.pcaUploadsExplained = true;
  const places = '[data-testid="stFileChip"] [role="alert"], [data-testid^="stTooltipError"]';
  new MutationObserver(() => {
    for (const place of document.querySelectorAll(places)) {
      const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        if (!/AxiosError/.test(texts.currentNode.data)) continue;
        texts.currentNode.data = "The upload was cut off. Click the file to try again.";
      }
    }
  }).observe(document.body, { childList: true, subtree: true });
}
