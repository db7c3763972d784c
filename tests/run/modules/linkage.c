// Each linkage and visibility, aliases, an ifunc, and each kind of data.
int printf(const char *, ...);

int initialised = 1, zeroed;
int tentative;
static int own = 2;
static char own_zeroed[100];
__attribute__((weak)) int weak_variable = 3;
__attribute__((visibility("hidden"))) int hidden_variable = 4;
__attribute__((visibility("protected"))) int protected_variable = 5;
__attribute__((aligned(64))) const int table[] = {6, 7, 8};
int *const fixed_pointer = &initialised;
static int *const fixed_own_pointers[] = {&own, &hidden_variable};
int *pointer = &zeroed;

extern int absent_variable __attribute__((weak));
extern int absent_hidden __attribute__((weak, visibility("hidden")));
int absent_function(void) __attribute__((weak));
int never_used(void);

#define APART __attribute__((noinline))
APART int exported(int n) { return own_zeroed[n]++ + own++; }
APART static int unexported(int n) { return table[n] + *fixed_own_pointers[n & 1]; }
APART __attribute__((weak)) int weak_function(void) { return weak_variable; }
APART __attribute__((visibility("hidden"))) int hidden_function(void) { return hidden_variable; }
APART __attribute__((visibility("protected"))) int protected_function(void) { return protected_variable; }

int other_name(int) __attribute__((alias("exported")));
int weak_name(int) __attribute__((weak, alias("exported")));
extern int variable_name __attribute__((alias("initialised"), visibility("hidden")));

static int eleven(void) { return 11; }
static void *choose(void) { return eleven; }
int chosen(void) __attribute__((ifunc("choose")));

int main(int argc, char **argv) {
  printf("%d ", exported(argc));
  printf("%d ", other_name(argc));
  printf("%d ", weak_name(argc));
  printf("%d %d %d %d ", unexported(argc), weak_function(), hidden_function(), protected_function());
  printf("%d %d %d ", variable_name, *fixed_pointer + *pointer + tentative, chosen());
  printf("%d\n", !&absent_variable + !&absent_hidden + !absent_function);
}
