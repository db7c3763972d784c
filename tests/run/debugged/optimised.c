/* Variables that an optimiser moves about. A debugger stops in `stop`, and prints the variables of each caller. */
#include <stdarg.h>

struct span { long low, high; };
struct packet { unsigned char kind; unsigned urgent : 1, hops : 6; short body[3]; };
enum { ROUNDS = 3 };

volatile int input = 5;
static struct span bounds;
static int ready;
int samples[8] = {3, -1, 4, -1, 5, -9, 2, 6};

__attribute__((noinline)) void stop(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noinline)) void fill(struct packet *packet) { packet->body[1] = input; }

static inline int clamped(int value, int limit) {
  int excess = value - limit;
  stop();
  return excess > 0 ? limit : value;
}

/* Its parameters are overwritten before the stop, so only the caller still knows them. */
__attribute__((noinline)) int forgetful(int constant, long kept, int unused) {
  input = constant + kept - 12;
  stop();
  return input;
}

__attribute__((noinline)) long walk(const int *row, long length) {
  long sum = 0;
#pragma clang loop unroll(disable)
  for (long at = 0; at < length; at++) {
    signed char low = row[2 * at];
    stop();
    sum += low;
  }
  return sum;
}

__attribute__((noinline)) double mixed(struct span span, float weight, int count, ...) {
  va_list rest;
  va_start(rest, count);
  double scaled = weight * va_arg(rest, double);
  va_end(rest);
  int sized[count];
  for (int at = 0; at < count; at++) sized[at] = clamped(at * 7, span.low);
  __asm__ volatile("" ::"r"(sized) : "memory");
  stop();
  return scaled + sized[count - 1] + span.high;
}

int main(void) {
  struct packet packet = {7, 1, 33, {1, 2, 3}};
  long twelve = input + 7;
  fill(&packet);
  bounds.low = input, bounds.high = twelve, ready = 1;
  int first = forgetful(5, twelve, -8);
  packet.kind = first;
  fill(&packet);
  long sum = walk(samples, twelve - 9);
again:
  if (mixed(bounds, 0.5f, input - 3, 9.0) < ready) goto again;
  stop();
  return sum + twelve + packet.kind == 0;
}
