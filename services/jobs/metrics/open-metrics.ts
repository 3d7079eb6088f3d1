import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { rememberFor } from "../remember-for.js";
import { within } from "../within.js";
import type { Family, Source } from "./source.js";

const PATIENCE_MS = 3000;
const BUCKETS = [0.005, 0.025, 0.1, 0.25, 1, 5, 30];

export interface Metrics {
  /** `route` is a method and a pattern, never an address: labels must be few. */
  countRequest(route: string, status: number, seconds: number): void;
  /** In Prometheus's text format. A source that fails, or is slow, is left out and shown as down. */
  render(): Promise<string>;
}

export function openMetrics(sources: readonly Source[], clock: () => Date): Metrics {
  const own = new Registry();
  collectDefaultMetrics({ register: own });
  const requests = new Counter({
    name: "fixbond_http_requests_total",
    help: "Requests answered",
    labelNames: ["route", "status"],
    registers: [own],
  });
  const durations = new Histogram({
    name: "fixbond_http_request_seconds",
    help: "The time to answer a request",
    labelNames: ["route"],
    buckets: BUCKETS,
    registers: [own],
  });
  const readers = sources.map((source) => rememberFor(source.freshMs, clock, () => source.read()));
  return {
    countRequest(route, status, seconds) {
      requests.inc({ route, status });
      durations.observe({ route }, seconds);
    },
    async render() {
      const readings = await Promise.all(readers.map((read) => within(PATIENCE_MS, read())));
      const up: Family = {
        name: "fixbond_metrics_source_up",
        help: "Whether this group of metrics could be read",
        samples: sources.map(({ name }, position) => [{ source: name }, readings[position] ? 1 : 0]),
      };
      return Registry.merge([own, registryOf([up, ...readings.flatMap((families) => families ?? [])])]).metrics();
    },
  };
}

function registryOf(families: readonly Family[]): Registry {
  const registry = new Registry();
  for (const { name, help, samples } of families) {
    // Without a label, prom-client would report 0 for a metric that has no value.
    const labelNames = samples[0] ? Object.keys(samples[0][0]) : ["none"];
    const settings = { name, help, labelNames, registers: [registry] };
    const metric = name.endsWith("_total") ? new Counter(settings) : new Gauge(settings);
    for (const [labels, value] of samples) metric.inc(labels, value);
  }
  return registry;
}
