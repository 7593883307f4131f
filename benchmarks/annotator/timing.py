"""How soon a screen is ready, and how soon a key shows."""

import statistics

# Seconds from following the link: until Label Studio hands over the page, and until all of ours shows.
_WATCH = """
window.times = {};
new MutationObserver(() => {
  if (document.querySelector(".hw-editor")) times.started ??= performance.now() / 1000;
}).observe(document, { childList: true, subtree: true });
(function look() {
  const scan = document.querySelector(".hw-following img");
  if (document.querySelector(".cm-line") && scan?.naturalWidth) times.ready = performance.now() / 1000;
  else requestAnimationFrame(look);
})();
"""
# From the key's event until the frame that shows it has been drawn.
_KEYS = """() => {
  window.delays = [];
  addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))), true);
}"""


def opening(annotator, desk, kind, page, times=5):
    """The medians of Label Studio's own start and of the editor's time after it."""
    annotator.new_tab()
    annotator.page.add_init_script(_WATCH)
    loads = []
    for _ in range(times):
        annotator.show(desk, kind, page)
        loads.append(annotator.page.wait_for_function("times.ready && times").json_value())
    return (
        statistics.median(load["started"] for load in loads),
        statistics.median(load["ready"] - load["started"] for load in loads),
    )


def key_delays(annotator, keys):
    """In milliseconds: the median and the worst, and the processor time of the page's thread for a key."""
    protocol = annotator.context.new_cdp_session(annotator.page)
    protocol.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        metrics = protocol.send("Performance.getMetrics")["metrics"]
        return next(one["value"] for one in metrics if one["name"] == "TaskDuration")

    annotator.page.evaluate(_KEYS)
    before = busy()
    for key in keys:
        annotator.press(key)
        annotator.page.wait_for_timeout(150)
    delays = annotator.page.evaluate("delays")
    return statistics.median(delays), max(delays), 1000 * (busy() - before) / len(keys)
