// Calls `refresh` whenever a run has changed, until that says that the run is over.

const POLL_MS = 700;

export function watch(eventsUrl, refresh) {
  const events = "EventSource" in window ? new EventSource(eventsUrl) : null;
  let queue = Promise.resolve();
  let hasHeard = false;

  const look = () => {
    queue = queue.then(refresh).then((isOver) => isOver && stop(), () => {});
  };
  // A proxy may hold the stream back, or the server may be restarting.
  const polling = setInterval(() => {
    if (!hasHeard || events.readyState !== EventSource.OPEN) look();
  }, POLL_MS);

  function stop() {
    clearInterval(polling);
    events?.close();
  }

  events?.addEventListener("message", () => {
    hasHeard = true;
    look();
  });
}
