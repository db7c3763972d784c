/* Filters of 8-bit pictures, which clang vectorises: convolutions, a blend, and a sum of differences. */
#include "common.h"

enum { WIDTH = 160, HEIGHT = 60 };

static inline uint8_t clamped(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

__attribute__((noinline)) void convolve(uint8_t *restrict out, const uint8_t *in, int w, int h, const int8_t *k) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      int sum = 0;
      for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) sum += in[(y + i - 1) * w + x + j - 1] * k[3 * i + j];
      out[y * w + x] = clamped(sum >> 4);
    }
}

__attribute__((noinline)) void blur(uint8_t *restrict out, const uint8_t *in) {
  static const int weights[5] = {3, 13, 31, 13, 3};
  for (int y = 2; y < HEIGHT - 2; y++)
    for (int x = 2; x < WIDTH - 2; x++) {
      int sum = 0;
      for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++) sum += in[(y + i - 2) * WIDTH + x + j - 2] * weights[i] * weights[j];
      out[y * WIDTH + x] = sum + 2048 >> 12;
    }
}

__attribute__((noinline)) void edges(uint8_t *restrict out, const uint8_t *in, int w, int h) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      const uint8_t *p = in + y * w + x;
      int across = p[1 - w] + 2 * p[1] + p[1 + w] - p[-1 - w] - 2 * p[-1] - p[w - 1];
      int down = p[w - 1] + 2 * p[w] + p[w + 1] - p[-1 - w] - 2 * p[-w] - p[1 - w];
      out[y * w + x] = clamped(abs(across) + abs(down));
    }
}

__attribute__((noinline)) void blend(uint8_t *restrict out, const uint8_t *in, int size, uint8_t alpha) {
  for (int i = 0; i < size; i++) out[i] = in[i] * alpha + out[i] * (255 - alpha) + 128 >> 8;
}

__attribute__((noinline)) int difference(const uint8_t *a, const uint8_t *b, int size) {
  int sum = 0;
  for (int i = 0; i < size; i++) sum += abs(a[i] - b[i]);
  return sum;
}

int main(void) {
  static const int8_t sharpen[9] = {-1, -3, -1, -3, 32, -3, -1, -3, -1};
  static uint8_t other[WIDTH * HEIGHT];
  uint8_t *pixels = picture(WIDTH, HEIGHT, 1);
  for (int pass = 0; pass < 6; pass++) {
    convolve(other, pixels, WIDTH, HEIGHT, sharpen), blur(pixels, other), edges(other, pixels, WIDTH, HEIGHT);
    blend(pixels, other, sizeof other, 20 * pass);
    printf("difference %d\n", difference(pixels, other, sizeof other));
  }
  report("filters", pixels, sizeof other);
  return 0;
}
