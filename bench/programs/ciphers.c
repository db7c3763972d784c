/* A table-driven block cipher in the manner of AES, a Feistel cipher in that of Blowfish, and ChaCha's rounds. */
#include "common.h"

#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define COLUMN(a, b, c, d) \
  (tables[0][a >> 24] ^ tables[1][b >> 16 & 255] ^ tables[2][c >> 8 & 255] ^ tables[3][d & 255])
#define QUARTER(a, b, c, d)                                             \
  x[a] += x[b], x[d] = ROTATE(x[d] ^ x[a], 16), x[c] += x[d], x[b] = ROTATE(x[b] ^ x[c], 12), \
  x[a] += x[b], x[d] = ROTATE(x[d] ^ x[a], 8), x[c] += x[d], x[b] = ROTATE(x[b] ^ x[c], 7)

uint32_t tables[4][256], keys[44];

__attribute__((noinline)) void substitute(uint32_t *block) {
  uint32_t a = block[0] ^ keys[0], b = block[1] ^ keys[1], c = block[2] ^ keys[2], d = block[3] ^ keys[3];
  for (const uint32_t *key = keys + 4; key < keys + 44; key += 8) {
    uint32_t e = COLUMN(a, b, c, d) ^ key[0], f = COLUMN(b, c, d, a) ^ key[1];
    uint32_t g = COLUMN(c, d, a, b) ^ key[2], h = COLUMN(d, a, b, c) ^ key[3];
    a = COLUMN(e, f, g, h) ^ key[4], b = COLUMN(f, g, h, e) ^ key[5];
    c = COLUMN(g, h, e, f) ^ key[6], d = COLUMN(h, e, f, g) ^ key[7];
  }
  block[0] = a, block[1] = b, block[2] = c, block[3] = d;
}

__attribute__((noinline)) void feistel(uint32_t *block) {
  uint32_t left = block[0], right = block[1];
  for (int round = 0; round < 16; round++) {
    uint32_t x = left ^ keys[round];
    left = right ^ ((tables[0][x >> 24] + tables[1][x >> 16 & 255] ^ tables[2][x >> 8 & 255]) + tables[3][x & 255]);
    right = x;
  }
  block[0] = right, block[1] = left;
}

__attribute__((noinline)) void stream(uint32_t *block) {
  uint32_t x[16];
  memcpy(x, block, sizeof x);
  for (int round = 0; round < 10; round++) {
    QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
    QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++) block[i] += x[i];
}

int main(void) {
  static uint32_t data[256];
  for (int i = 0; i < 1024; i++) tables[i / 256][i % 256] = random_next() * 259, keys[i % 44] = random_next();
  for (int pass = 0; pass < 40; pass++) {
    for (int i = 0; i < 256; i += 4) substitute(data + i);
    for (int i = 0; i < 256; i += 2) feistel(data + i);
    for (int i = 0; i < 256; i += 16) stream(data + i);
  }
  report("ciphers", data, sizeof data);
  return 0;
}
