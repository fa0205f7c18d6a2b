// Gives a n4m_stats_input_t the members of a case, or takes its truth away.
import { c, doublesAt, intsAt, longsAt, reserve } from "../../wasm/src/core.js";

const [TRUTH_AT, VIEW_BYTES, FORECAST_BYTES] = [24, 32, 16];

function copyOf(numbers) {
  const address = reserve(8 * numbers.length);
  doublesAt(address, numbers.length).set(numbers);
  return address;
}

/** `members` has an array for each row. Returns the input. */
export function amended(input, { members, levels, hasTruth }) {
  if (!hasTruth) intsAt(input + TRUTH_AT, 1)[0] = 0;
  if (!members?.length) return input;
  const m = members[0].length;
  const [values, views] = [copyOf(members.flat()), reserve(VIEW_BYTES * m)];
  const [forecast, levelsAt] = [reserve(FORECAST_BYTES), levels ? copyOf(levels) : 0];
  for (let k = 0; k < m; k++)
    longsAt(views + VIEW_BYTES * k, 4).set([values + 8 * k, 8 * m, 0, 0].map(BigInt));
  intsAt(forecast, 4).set([m, 0, views, levelsAt]);
  intsAt(input + c.glue_input_size() - 12, 3).set([forecast, 1, 0]); // its last two fields
  return input;
}
