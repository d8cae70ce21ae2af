// Calls the endpoint, below whatever address the page came from. A failure says what to do.

const BASE = location.origin + location.pathname.replace(/\/*$/, "/");
const READ_TIMEOUT_MILLIS = 10_000;
// A write may wait for a dead node's lease, which lasts a minute at most.
const WRITE_TIMEOUT_MILLIS = 130_000;

const SIGNED_OUT = "You are no longer signed in. Reload the page to sign in again.";
const TOO_LONG = "The server refused the request. A very long key may not fit its limit on URLs.";
const REASONS = {
  0: SIGNED_OUT,
  400: TOO_LONG,
  401: SIGNED_OUT,
  403: "The application's security rules do not allow you this.",
  404: "This node does not expose the dashboard.",
  405: "Write operations are off on this node.",
  414: TOO_LONG,
  431: TOO_LONG,
};

function send(path, timeout, init = {}) {
  return fetch(BASE + path, {
    ...init,
    headers: { Accept: "application/json", ...init.headers },
    redirect: "manual",
    signal: AbortSignal.timeout(timeout),
  });
}

async function bodyOf(response) {
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const unknown = `The server gave an unexpected answer, with HTTP status ${response.status}.`;
  throw new Error(body?.problem ?? REASONS[response.status] ?? unknown);
}

function failWith(message) {
  return () => Promise.reject(new Error(message));
}

function read(view, parameters = {}) {
  return send(`${view}?${new URLSearchParams(parameters)}`, READ_TIMEOUT_MILLIS)
    .then(bodyOf, failWith("The node does not answer."));
}

async function write(action, body) {
  const csrf = await read("csrf");
  const post = (token) =>
    send(action, WRITE_TIMEOUT_MILLIS, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(token && { [csrf.header]: token }) },
      body: JSON.stringify(body),
    }).catch(failWith("The node did not answer, so this may or may not have happened."));
  const response = await post(csrf.token);
  // Set up for a single-page application, Spring Security wants the cookie's unmasked token.
  const cookie = csrf.token && document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/)?.[1];
  return bodyOf(response.status === 403 && cookie ? await post(cookie) : response);
}
