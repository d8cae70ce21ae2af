// Turns the node's counters into rates, and keeps the last five minutes of them for each cache.

const HISTORY_SECONDS = 300;
const GAP_SECONDS = 5;

const COUNTERS = {
  local: (stats) => stats.localHits,
  redis: (stats) => stats.redisHits,
  shared: (stats) => stats.sharedReads,
  ruledOut: (stats) => stats.filterRejections + stats.invalidKeys,
  loads: (stats) => stats.loads,
  queries: (stats) => stats.queries,
  direct: (stats) => stats.directLoads,
  failed: (stats) => stats.failedLoads,
  refused: (stats) => stats.refusals,
  stale: (stats) => stats.staleAnswers,
  fallback: (stats) => stats.fallbackAnswers,
  spared: (s) => s.localHits + s.redisHits + s.sharedReads + s.filterRejections + s.invalidKeys,
  missed: (stats) => stats.loads + stats.refusals - stats.refreshes - stats.audit.checks,
};

/** By cache: its last counters, the node's clock when they were taken, and its points. */
const histories = new Map();

function record(state, sameInstance) {
  const at = Date.now() / 1000;
  for (const { name, stats } of state.caches) {
    const last = histories.get(name);
    const elapsed = (state.clockMillis - last?.clockMillis) / 1000;
    const points = (last?.points ?? []).filter((p) => p.at > at - HISTORY_SECONDS && p.at < at);
    // A point without rates breaks the line, where an average would hide an outage.
    const point = { at };
    if (sameInstance && elapsed > 0 && elapsed < GAP_SECONDS) {
      for (const [id, count] of Object.entries(COUNTERS)) {
        point[id] = Math.max(0, count(stats) - count(last.stats)) / elapsed;
      }
      point.reads = point.spared + point.missed;
    }
    histories.set(name, { stats, clockMillis: state.clockMillis, points: [...points, point] });
  }
  for (const [name, { points }] of histories) {
    if (points.at(-1).at < at - HISTORY_SECONDS) histories.delete(name);
  }
}

const pointsOf = (name) => histories.get(name).points;
