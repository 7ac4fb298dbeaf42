// SHA-256 (FIPS 180-4) and its HMAC (RFC 2104), from bytes to bytes. A page that comes over plain
// HTTP, as on a home network, has no `crypto.subtle`.
"use strict";

const { sha256, hmac } = (() => {
  const BLOCK = 64;

  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);

  // The first 32 bits of a root's fraction. Browsers may round `Math.cbrt` differently.
  function fraction(prime, degree) {
    const scaled = BigInt(prime) << (32n * degree);
    let root = 0n;
    for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= scaled) root |= bit;
    return Number(BigInt.asIntN(32, root));
  }

  const START = Int32Array.from(primes.slice(0, 8), (prime) => fraction(prime, 2n));
  const ROUNDS = Int32Array.from(primes, (prime) => fraction(prime, 3n));
  const w = new Int32Array(64);
  const turn = (x, by) => (x >>> by) | (x << (32 - by));

  function absorb(state, bytes, at) {
    for (let i = 0; i < 16; i++, at += 4) {
      w[i] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    }
    for (let i = 16; i < 64; i++) {
      const x = w[i - 15], y = w[i - 2];
      w[i] = w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + w[i - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
    }
    let a = state[0], b = state[1], c = state[2], d = state[3];
    let e = state[4], f = state[5], g = state[6], h = state[7];
    for (let i = 0; i < 64; i++) {
      const one = (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i] + w[i]) | 0;
      const two = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
      h = g, g = f, f = e, e = (d + one) | 0;
      d = c, c = b, b = a, a = (one + two) | 0;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
  }

  function putWord(bytes, at, word) {
    for (let i = 0; i < 4; i++) bytes[at + i] = word >>> (24 - 8 * i);
  }

  function sha256(bytes) {
    const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
    padded.set(bytes);
    padded[bytes.length] = 0x80;
    putWord(padded, padded.length - 8, bytes.length / 2 ** 29);
    putWord(padded, padded.length - 4, bytes.length * 8);
    const state = START.slice();
    for (let at = 0; at < padded.length; at += BLOCK) absorb(state, padded, at);
    const digest = new Uint8Array(32);
    for (let i = 0; i < 8; i++) putWord(digest, 4 * i, state[i]);
    return digest;
  }

  function keyed(key, pad, message) {
    const bytes = new Uint8Array(BLOCK + message.length).fill(pad);
    for (let i = 0; i < key.length; i++) bytes[i] ^= key[i];
    bytes.set(message, BLOCK);
    return sha256(bytes);
  }

  function hmac(key, message) {
    const short = key.length > BLOCK ? sha256(key) : key;
    return keyed(short, 0x5c, keyed(short, 0x36, message));
  }

  return { sha256, hmac };
})();

const { hex, unhex, utf8 } = (() => {
  const PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
  const encoder = new TextEncoder();
  return {
    hex: (bytes) => bytes.reduce((text, byte) => text + PAIRS[byte], ""),
    unhex: (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16)),
    utf8: (text) => encoder.encode(text),
  };
})();
