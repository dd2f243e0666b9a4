// Usage: node correct.js ADDRESS TEXT
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

// Copy these two files into your own project.
const root = join(import.meta.dirname, "../..");
const proto = join(root, "proto/gec/v1/gec.proto");
const serviceConfig = join(root, "gec_grpc/client/service_config.json");

const [address, text] = process.argv.slice(2);
const definition = loadSync(proto, { defaults: true, enums: String });
const { GecService } = grpc.loadPackageDefinition(definition).gec.v1;
const client = new GecService(address, grpc.credentials.createInsecure(), {
  "grpc.service_config": readFileSync(serviceConfig, "utf8"),
  "grpc.dns_min_time_between_resolutions_ms": 1_000,
});

try {
  // JavaScript counts a string in UTF-16 units.
  const request = { text, offsetUnit: "OFFSET_UNIT_UTF16" };
  const answer = await promisify(client.correct).call(client, request, {
    deadline: Date.now() + 30_000,
  });
  console.log(answer.correctedText);
  for (const { start, end, replacement, ruleId } of answer.edits) {
    console.log(`${ruleId}: "${text.slice(start, end)}" -> "${replacement}"`);
  }
  for (const { stage, reason } of answer.skipped) {
    console.error(`not checked by ${stage}: ${reason}`);
  }
} catch (error) {
  console.error(`${grpc.status[error.code]}: ${error.details}`);
  process.exitCode = 1;
} finally {
  client.close();
}
