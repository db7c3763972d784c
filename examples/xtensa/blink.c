/* An interrupt handler in IRAM, and a task. Neither is safe yet: -report says why. */
#define IRAM __attribute__((section(".iram1"), noinline))

void gpio_write(int pin, int level);

static const unsigned char PATTERN[] = {1, 0, 1, 1, 0, 0, 1, 0};
static unsigned step;

IRAM static int next_level(void) { return PATTERN[step++ % sizeof PATTERN]; }

IRAM void on_timer(void) { gpio_write(2, next_level()); }

__attribute__((noinline)) static int checksum(const char *text) {
  volatile char copy[200];
  int sum = 0;
  for (int n = 0; n < 200 && text[n]; n++) sum += copy[n] = text[n];
  return sum;
}

int task(const char *text) { return checksum(text) ^ checksum(text + 1); }
