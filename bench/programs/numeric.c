/* Float kernels: a matrix product, a Fourier transform's butterflies, gravity, and a recursive filter. */
#include "common.h"

enum { SIDE = 24, POINTS = 256, BODIES = 8 };
typedef struct { float re, im; } Complex;
typedef struct { float x, y, z, vx, vy, vz, mass; } Body;

static float fraction(void) { return (float)(random_next() % 2001) / 1000 - 1; }

__attribute__((noinline)) void multiply(float *c, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

__attribute__((noinline)) void butterflies(Complex *x, const Complex *turns, int n) {
  for (int half = 1; half < n; half *= 2)
    for (int start = 0; start < n; start += 2 * half)
      for (int k = 0; k < half; k++) {
        Complex w = turns[k * (n / half / 2)], u = x[start + k], v = x[start + k + half];
        float re = v.re * w.re - v.im * w.im, im = v.re * w.im + v.im * w.re;
        x[start + k] = (Complex){(u.re + re) / 2, (u.im + im) / 2};
        x[start + k + half] = (Complex){u.re - re, u.im - im};
      }
}

__attribute__((noinline)) void attract(Body *bodies, int n, float step) {
  for (Body *a = bodies; a < bodies + n; a++)
    for (Body *b = a + 1; b < bodies + n; b++) {
      float x = a->x - b->x, y = a->y - b->y, z = a->z - b->z, pull = step / (x * x + y * y + z * z + 1);
      a->vx -= x * b->mass * pull, a->vy -= y * b->mass * pull, a->vz -= z * b->mass * pull;
      b->vx += x * a->mass * pull, b->vy += y * a->mass * pull, b->vz += z * a->mass * pull;
    }
  for (Body *a = bodies; a < bodies + n; a++) a->x += step * a->vx, a->y += step * a->vy, a->z += step * a->vz;
}

__attribute__((noinline)) void filter(float *samples, int n, const float *k) {
  float x1 = 0, x2 = 0, y1 = 0, y2 = 0;
  for (int i = 0; i < n; i++) {
    float x = samples[i], y = k[0] * x + k[1] * x1 + k[2] * x2 - k[3] * y1 - k[4] * y2;
    x2 = x1, x1 = x, y2 = y1, y1 = samples[i] = y;
  }
}

int main(void) {
  static float a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE], k[5] = {0.2f, 0.4f, 0.2f, -0.4f, 0.2f};
  static Complex x[POINTS], turns[POINTS];
  static Body bodies[BODIES];
  for (int i = 0; i < SIDE * SIDE; i++) a[i] = fraction(), b[i] = fraction();
  for (int i = 0; i < POINTS; i++) x[i].re = fraction(), turns[i].re = fraction(), turns[i].im = fraction();
  for (int i = 0; i < BODIES; i++) bodies[i].x = fraction(), bodies[i].y = fraction(), bodies[i].mass = 1 + i;
  for (int pass = 0; pass < 10; pass++) {
    multiply(c, a, b, SIDE), butterflies(x, turns, POINTS);
    for (int i = 0; i < 30; i++) attract(bodies, BODIES, 0.01f);
    for (int i = 0; i < 4; i++) filter(c, SIDE * SIDE, k);
  }
  report("product", c, sizeof c), report("transform", x, sizeof x), report("bodies", bodies, sizeof bodies);
  return 0;
}
