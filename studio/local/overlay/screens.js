// What Headword's screens need and a Label Studio config cannot do. They also work without it.
document.documentElement.classList.add("headword-script");

// Label Studio answers Escape in a text box by discarding what was typed there.
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && event.target.matches(".hw-root textarea")) {
    event.stopImmediatePropagation();
  }
}, true);
