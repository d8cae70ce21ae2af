// One figure of both sides over the length of a drill, as a rate.

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const FONT = '11px Helvetica, Arial, sans-serif';
const START = { seconds: 0 };

export class Chart {
  #plot;
  #samples = [];

  constructor(element, seconds) {
    const axis = { font: FONT, stroke: () => colour('muted'), ticks: { show: false }, gap: 4 };
    const side = name => ({
      stroke: () => colour(name), fill: () => `${colour(name)}24`, width: 2, points: { show: false },
    });
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    this.#plot = new uPlot({
      ...size(),
      padding: [8, 10, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: [0, seconds] },
        y: { range: (plot, min, max) => [0, Math.max(10, (max ?? 0) * 1.05)] },
      },
      axes: [
        { ...axis, size: 21, gap: 7, space: 36, grid: { show: false }, values: (plot, ticks) => ticks.map(t => `${t} s`) },
        { ...axis, size: 40, space: 24, grid: { stroke: () => colour('line'), width: 1 } },
      ],
      series: [{}, side('aside'), side('seawall')],
      hooks: { drawAxes: [plot => this.#shadeOutage(plot)] },
    }, [[], [], []], element);
    new ResizeObserver(() => this.#plot.setSize(size())).observe(element);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#plot.redraw());
  }

  /** The samples hold running totals, so each point is the rate since the one before. */
  draw(samples, figure) {
    this.#samples = samples;
    const rates = side => samples.map((sample, i) => {
      const before = samples[i - 1] ?? START;
      return (sample[side][figure] - (before[side]?.[figure] ?? 0)) / (sample.seconds - before.seconds);
    });
    this.#plot.setData([samples.map(sample => sample.seconds), rates('cacheAside'), rates('seawall')]);
  }

  #shadeOutage(plot) {
    const out = this.#samples.filter(sample => sample.redisIsOut);
    if (out.length === 0) return;
    const [from, to] = [out[0], out.at(-1)].map(sample => plot.valToPos(sample.seconds, 'x', true));
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.fillStyle = `${colour('muted')}22`;
    ctx.fillRect(from, bbox.top, to - from, bbox.height);
    ctx.restore();
  }
}
