// Polls the node once a second while the page is visible, and says when the figures are old.

const POLL_MILLIS = 1_000;
const NOTICE_MILLIS = 10_000;

let latest;
let latestAt;
let instanceChangedAt = -Infinity;

function showLink(link, label, tone, notice) {
  document.body.dataset.link = link;
  setText($("link"), label, tone);
  setText($("banner"), notice, link === "lost" ? "bad" : "warn");
  $("banner").hidden = !notice;
}

function show(state) {
  const sameInstance = state.instance === latest?.instance;
  const first = !latest;
  if (!first && !sameInstance) instanceChangedAt = performance.now();
  latest = state;
  latestAt = new Date();
  record(state, sameInstance);
  document.title = `Seawall: ${state.namespace}`;
  document.body.classList.toggle("writable", state.writable);
  setText($("namespace"), state.namespace);
  $("read-only").hidden = state.writable;
  $("main").hidden = false;
  showNode(state);
  showCaches(state);
  if (first) followFragment();
  showLink("live", "Live", "good", performance.now() - instanceChangedAt > NOTICE_MILLIS ? "" :
    "The node has restarted, or another one answered. Behind a load balancer, open one node's own address.");
}

function showFailure({ message }) {
  const age = latest ? ` The figures below are from ${clock(latestAt)}.` : "";
  showLink("lost", "Disconnected", "bad", `${message}${age} This page keeps trying.`);
}

async function poll() {
  try {
    if (!document.hidden) await read("state", { cache: $("search").value }).then(show, showFailure);
  } finally {
    setTimeout(poll, POLL_MILLIS);
  }
}

function followFragment() {
  if (latest && wantedName()) choose(wantedName());
}

addEventListener("hashchange", followFragment);
poll();
