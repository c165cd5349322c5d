// Scales, number formats and the arrays that Python sends.

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A straight-line map from `domain` to `range`, with `.invert`. */
export function linear([d0, d1], [r0, r1]) {
  const scale = (value) => r0 + ((value - d0) / (d1 - d0 || 1)) * (r1 - r0);
  scale.invert = (place) => d0 + ((place - r0) / (r1 - r0 || 1)) * (d1 - d0);
  return scale;
}

const GROUPED = new Intl.NumberFormat("en-US");

/** 22363 as "22,363". */
export const grouped = (value) => GROUPED.format(value);

/** counted(2, "item") is "2 items". */
export const counted = (count, one, many = `${one}s`) =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** A fixed number of decimals, with a real minus sign. */
export const fixed = (value, digits = 2) => value.toFixed(digits).replace("-", "−");

export const percent = (share, digits = 0) => `${fixed(100 * share, digits)}%`;

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array, float32: Float32Array };

/** The inverse of Python's `pack`: its buffers, at any depth, become typed arrays. */
export function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value === null || typeof value !== "object") return value;
  if (value.dtype in ARRAYS && "bytes" in value) return new ARRAYS[value.dtype](copy(value.bytes));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpack(part)]));
}

// A kernel sends a view that may be unaligned; a saved page holds base64.
function copy(bytes) {
  if (typeof bytes !== "string") {
    return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
  }
  const text = atob(bytes);
  const decoded = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) decoded[i] = text.charCodeAt(i);
  return decoded.buffer;
}
