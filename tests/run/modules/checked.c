// A little of everything that sanitizers, coverage and profiling instrument.
int printf(const char *, ...);

int counts[10];
static const char *names[] = {"zero", "one"};

__attribute__((noinline)) static void fill(int *into, int n) {
  for (int i = 0; i < n; i++)
    into[i] = i * n;
}

__attribute__((weak)) int apply(int (*function)(int), int n) { return function(n) << n; }

static int twice(int n) { return counts[n] += 2 * n; }

int main(int argc, char **argv) {
  int local[8];
  fill(local, argc + 3);
  printf("%s %d\n", names[argc], local[argc] / argc + apply(twice, argc));
}
