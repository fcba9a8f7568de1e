// Calls `refresh` whenever a run has changed, until that says that the run is over. Says when the server is gone.

const POLL_MS = 1000;
const SILENCE_MS = 2500;
const MOST_FAILURES = 2;
const MS_FOR_EACH_PLACE = 200;

export function watch(eventsUrl, refresh, showGone) {
  const events = "EventSource" in window ? new EventSource(eventsUrl) : null;
  let queue = Promise.resolve();
  let heard = { data: null, due: 0 };
  let failures = 0;

  const look = () => {
    queue = queue.then(refresh).then((isOver) => {
      failures = 0;
      if (isOver) stop();
    }, () => {
      failures += 1;
      heard.data = null;
    }).then(() => showGone(failures >= MOST_FAILURES));
  };
  // A proxy may hold the stream back, or the server may be restarting.
  const polling = setInterval(() => {
    const isListening = heard.data && events.readyState === EventSource.OPEN;
    if (!isListening && performance.now() > heard.due) look();
  }, POLL_MS);

  function stop() {
    clearInterval(polling);
    events?.close();
  }

  // A busy server ends each stream at once, so the same state may be heard many times.
  events?.addEventListener("message", ({ data }) => {
    const { status, place } = JSON.parse(data);
    const isNews = data !== heard.data || !["queued", "running"].includes(status);
    heard = { data, due: performance.now() + SILENCE_MS + (place ?? 0) * MS_FOR_EACH_PLACE };
    if (isNews) look();
  });
}
