// Compares with what a release gave, where a later one may add keys but may not change or drop anything.

import assert from "node:assert/strict";

const isObject = (value) => typeof value === "object" && value !== null && !Buffer.isBuffer(value);

/** `value` with only the keys that `model` has. Lists keep their length. */
function shapedLike(model, value) {
  if (!isObject(model) || !isObject(value)) return value;
  if (Array.isArray(value)) return value.map((item, index) => shapedLike(model[index], item));
  return Object.fromEntries(Object.keys(model).map((key) => [key, shapedLike(model[key], value[key])]));
}

export function assertHolds(actual, recorded) {
  assert.deepEqual(shapedLike(recorded, actual), recorded);
}
