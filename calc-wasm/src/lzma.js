/**
 * Unpacks an `.lzma` file of known size, written with lc=3, lp=0 and pb=0. Browsers unpack only gzip, which leaves
 * the wasm a seventh larger, and a general decoder would take up much of the difference.
 * @param {Uint8Array} input
 */
// eslint-disable-next-line no-unused-vars
function unpackLzma(input) {
  const header = new DataView(input.buffer);
  const output = new Uint8Array(header.getUint32(5, true));
  // The range decoder's range and code. As plain variables they would be boxed.
  const coder = new Uint32Array([-1, header.getUint32(14)]);
  let read = 18;

  const refill = () => {
    if (coder[0] >>> 24 !== 0) return;
    coder[0] <<= 8;
    coder[1] = (coder[1] << 8) | input[read++];
  };
  /** @param {number} size */
  const model = (size) => new Uint16Array(size).fill(1024);
  /** @type {(odds: Uint16Array, at: number) => number} */
  const bit = (odds, at) => {
    const bound = (coder[0] >>> 11) * odds[at];
    const value = coder[1] < bound ? 0 : 1;
    coder[0] = value ? coder[0] - bound : bound;
    coder[1] -= value * bound;
    odds[at] += value ? -(odds[at] >> 5) : (2048 - odds[at]) >> 5;
    refill();
    return value;
  };
  /** @type {(odds: Uint16Array, at: number, bits: number) => number} */
  const highBitFirst = (odds, at, bits) => {
    let node = 1;
    while (node >> bits === 0) node = 2 * node + bit(odds, at + node);
    return node - (1 << bits);
  };
  /** @type {(odds: Uint16Array, at: number, bits: number) => number} */
  const lowBitFirst = (odds, at, bits) => {
    let value = 0;
    for (let left = bits, rest = highBitFirst(odds, at, bits); left > 0; left--, rest >>= 1) value = 2 * value + (rest & 1);
    return value;
  };

  const literals = model(8 * 0x300);
  /** @type {(previous: number, expected: number) => number} `expected` is negative unless a match came before. */
  const literal = (previous, expected) => {
    let node = 1;
    for (let shift = 7; shift >= 0; shift--) {
      const guess = (expected >> shift) & 1;
      const value = bit(literals, (previous >> 5) * 0x300 + (expected < 0 ? 0 : (1 + guess) << 8) + node);
      if (value !== guess) expected = -1;
      node = 2 * node + value;
    }
    return node;
  };
  /** @param {Uint16Array} odds */
  const length = (odds) => {
    if (!bit(odds, 0)) return 2 + highBitFirst(odds, 8, 3);
    return bit(odds, 1) ? 18 + highBitFirst(odds, 24, 8) : 10 + highBitFirst(odds, 16, 3);
  };
  const [slots, near, aligned] = [256, 128, 16].map(model);
  /** @param {number} count */
  const distance = (count) => {
    const slot = highBitFirst(slots, 64 * Math.min(count - 2, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    let value = (2 | (slot & 1)) << bits;
    if (slot < 14) return value + lowBitFirst(near, value - slot, bits);
    for (let place = bits - 1; place >= 4; place--) {
      coder[0] >>>= 1;
      if (coder[1] >= coder[0]) [coder[1], value] = [coder[1] - coder[0], value + (1 << place)];
      refill();
    }
    return value + lowBitFirst(aligned, 0, 4);
  };

  const [isMatch, isRepeat, isOlder, isThird, isFourth, isLong] = Array(6).fill(12).map(model);
  const [matchLengths, repeatLengths] = [280, 280].map(model);
  const recent = [0, 0, 0, 0];
  // States from 7 up follow a match.
  for (let written = 0, state = 0; written < output.length; ) {
    if (!bit(isMatch, state)) {
      output[written] = literal(output[written - 1] ?? 0, state < 7 ? -1 : output[written - recent[0] - 1]);
      written++;
      state = Math.max(0, state - (state < 10 ? 3 : 6));
      continue;
    }
    let count;
    if (bit(isRepeat, state)) {
      const age = bit(isOlder, state) && (bit(isThird, state) ? 2 + bit(isFourth, state) : 1);
      count = age || bit(isLong, state) ? length(repeatLengths) : 1;
      recent.unshift(...recent.splice(age, 1));
      state = state >= 7 ? 11 : count === 1 ? 9 : 8;
    } else {
      count = length(matchLengths);
      recent.pop();
      recent.unshift(distance(count));
      state = state >= 7 ? 10 : 7;
    }
    for (; count > 0; count--, written++) output[written] = output[written - recent[0] - 1];
  }
  return output;
}
