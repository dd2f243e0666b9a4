// Open-loop load for k6: calls start at a fixed rate, however slowly they are answered.
// k6.py writes the plan and reads the result.
import { SharedArray } from "k6/data";
import execution from "k6/execution";
import { Counter, Trend } from "k6/metrics";
import grpc from "k6/net/grpc";

const plan = JSON.parse(open(__ENV.PLAN));
const sentences = new SharedArray("sentences", () => JSON.parse(open(plan.sentences)));
const client = new grpc.Client();
client.load(["../proto"], "gec/v1/gec.proto");

export const options = {
  summaryTrendStats: ["med", "p(99)", "max", "count"],
  systemTags: [],
  scenarios: {},
};
const outcomes = {};
for (const [name, load] of Object.entries(plan.loads)) {
  options.scenarios[name] = {
    executor: "constant-arrival-rate",
    rate: Math.round(load.rate * 100),
    timeUnit: "100s",
    duration: `${load.seconds}s`,
    preAllocatedVUs: load.callers,
    gracefulStop: `${load.deadline + 1}s`,
  };
  outcomes[name] = {
    answered: new Trend(`${name}_answered`),
    refused: new Trend(`${name}_refused`),
    failed: new Counter(`${name}_failed`),
  };
}

let isConnected = false;

export default function () {
  if (!isConnected) {
    client.connect(plan.address, { plaintext: true });
    isConnected = true;
  }
  const { name, iterationInTest } = execution.scenario;
  const load = plan.loads[name];
  const first = load.first_sentence + iterationInTest * load.sentences;
  const texts = Array.from(
    { length: load.sentences },
    (_, index) => sentences[(first + index) % sentences.length],
  );
  // When the text comes round again, a threshold that differs by a hair keeps the cache out of it.
  const lap = Math.floor(first / sentences.length);
  const minConfidence = lap ? 0.65 + lap * 1e-9 : undefined;
  const request = (text) => ({ text, minConfidence, profile: load.profile, priority: load.priority });
  const timeout = `${load.deadline}s`;
  const started = Date.now();
  const record = (status) => {
    const { answered, refused, failed } = outcomes[name];
    if (status === grpc.StatusOK) answered.add(Date.now() - started);
    else if (status === grpc.StatusResourceExhausted) refused.add(Date.now() - started);
    else failed.add(1);
  };

  if (!load.stream) {
    const parameters = { timeout, discardResponseMessage: true };
    record(client.invoke("gec.v1.GecService/Correct", request(texts.join("\n\n")), parameters).status);
    return;
  }
  const stream = new grpc.Stream(client, "gec.v1.GecService/CorrectStream", { timeout });
  let missing = texts.length;
  stream.on("data", (answer) => (missing -= answer.error ? 0 : 1));
  stream.on("error", () => {});
  stream.on("end", () => record(missing ? grpc.StatusUnknown : grpc.StatusOK));
  texts.forEach((text) => stream.write(request(text)));
  stream.end();
}

export const handleSummary = (summary) => ({ [plan.result]: JSON.stringify(summary.metrics) });
