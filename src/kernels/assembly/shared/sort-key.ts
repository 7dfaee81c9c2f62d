const SIGN_BIT: u64 = 1 << 63;

/** Returns bits whose unsigned order matches the order of doubles, with NaN lowest and both zeros equal. */
export function toSortKey(value: f64): u64 {
  const bits: u64 = value === 0 ? 0 : reinterpret<u64>(value);
  return Number.isNaN(value) ? 0 : bits ^ ((((bits as i64) >> 63) as u64) | SIGN_BIT);
}

export function fromSortKey(key: u64): f64 {
  return reinterpret<f64>(key & SIGN_BIT ? key ^ SIGN_BIT : ~key);
}
