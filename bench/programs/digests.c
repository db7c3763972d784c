/* Unrolled 32-bit hashing in the manner of SHA-1 and SHA-256, and CRCs by the byte and by the word. */
#include "common.h"

#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define FIVE(R, i) R(a, b, c, d, e, i) R(e, a, b, c, d, i + 1) R(d, e, a, b, c, i + 2) \
                   R(c, d, e, a, b, i + 3) R(b, c, d, e, a, i + 4)
#define TWENTY(R, i) FIVE(R, i) FIVE(R, i + 5) FIVE(R, i + 10) FIVE(R, i + 15)
#define MIXED(i) (w[(i) + 13 & 15] ^ w[(i) + 8 & 15] ^ w[(i) + 2 & 15] ^ w[(i) & 15])
#define WORD(i) ((i) < 16 ? w[(i) & 15] : (w[(i) & 15] = ROTATE(MIXED(i), 1)))
#define STEP(a, b, e, i, f, k) e += (f) + WORD(i) + k + ROTATE(a, 5), b = ROTATE(b, 30);
#define CHOOSE(a, b, c, d, e, i) STEP(a, b, e, i, d ^ (b & (c ^ d)), 0x5a827999)
#define PARITY(a, b, c, d, e, i) STEP(a, b, e, i, b ^ c ^ d, 0x6ed9eba1)
#define MAJORITY(a, b, c, d, e, i) STEP(a, b, e, i, ((b | c) & d) | (b & c), 0x8f1bbcdc)

uint32_t constants[64], table[4][256];

static inline uint32_t big_endian(const uint8_t *p) { return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }

__attribute__((noinline)) void five_words(uint32_t *state, const uint8_t *block) {
  uint32_t w[16], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
  for (int i = 0; i < 16; i++) w[i] = big_endian(block + 4 * i);
  TWENTY(CHOOSE, 0) TWENTY(PARITY, 20) TWENTY(MAJORITY, 40) TWENTY(PARITY, 60)
  state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

#define ROUND(a, b, c, d, e, f, g, h, i)                                                                  \
  h += (ROTATE(e, 26) ^ ROTATE(e, 21) ^ ROTATE(e, 7)) + ((e & f) ^ (~e & g)) + constants[i] + w[i], d += h, \
  h += (ROTATE(a, 30) ^ ROTATE(a, 19) ^ ROTATE(a, 10)) + ((a & b) ^ (a & c) ^ (b & c));

__attribute__((noinline)) void eight_words(uint32_t *state, const uint8_t *block) {
  uint32_t w[64], a = state[0], b = state[1], c = state[2], d = state[3];
  uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
  for (int i = 0; i < 16; i++) w[i] = big_endian(block + 4 * i);
  for (int i = 16; i < 64; i++) {
    uint32_t x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + w[i - 7] + (ROTATE(x, 25) ^ ROTATE(x, 14) ^ x >> 3) + (ROTATE(y, 15) ^ ROTATE(y, 13) ^ y >> 10);
  }
  for (int i = 0; i < 64; i += 8) {
    ROUND(a, b, c, d, e, f, g, h, i) ROUND(h, a, b, c, d, e, f, g, i + 1)
    ROUND(g, h, a, b, c, d, e, f, i + 2) ROUND(f, g, h, a, b, c, d, e, i + 3)
    ROUND(e, f, g, h, a, b, c, d, i + 4) ROUND(d, e, f, g, h, a, b, c, i + 5)
    ROUND(c, d, e, f, g, h, a, b, i + 6) ROUND(b, c, d, e, f, g, h, a, i + 7)
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

__attribute__((noinline)) uint32_t crc_by_bytes(uint32_t crc, const uint8_t *data, size_t size) {
  for (size_t i = 0; i < size; i++) crc = table[0][(crc ^ data[i]) & 255] ^ crc >> 8;
  return crc;
}

__attribute__((noinline)) uint32_t crc_by_words(uint32_t crc, const uint32_t *data, size_t count) {
  while (count--) {
    crc ^= *data++;
    crc = table[3][crc & 255] ^ table[2][crc >> 8 & 255] ^ table[1][crc >> 16 & 255] ^ table[0][crc >> 24];
  }
  return crc;
}

int main(void) {
  static uint32_t state[15];
  uint8_t *data = picture(64, 64, 1);
  for (int i = 0; i < 1024; i++) table[i / 256][i % 256] = random_next() * 259, constants[i % 64] = random_next();
  for (int pass = 0; pass < 10; pass++) {
    for (int at = 0; at < 4096; at += 64) five_words(state, data + at), eight_words(state + 5, data + at);
    state[13] = crc_by_bytes(state[13], data, 4096 - pass), state[14] = crc_by_words(state[14], table[0], 256 - pass);
  }
  report("digests", state, sizeof state);
  return 0;
}
