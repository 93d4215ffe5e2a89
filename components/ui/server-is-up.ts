/** Refreshing a page while the server is out of reach would replace it with the browser's own error. */
export const serverIsUp = (): Promise<boolean> =>
  fetch("/api/health?ready=true").then(
    ({ ok }) => ok,
    () => false,
  );
