// COMDATs of each kind that C++ makes, and exceptions.
extern "C" int printf(const char *, ...);

struct Shape {
  virtual ~Shape() {}
  virtual int sides() const { return 0; }
};
template <int N> struct Polygon : Shape {
  int sides() const override { return N; }
  static inline int made = printf("%d ", N);
};
struct Noisy {
  ~Noisy() { printf("unwound "); }
};

inline int zeroed;
inline constexpr int primes[] = {2, 3, 5, 7};
inline thread_local int calls = 10;

__attribute__((noinline)) inline int next() {
  static int count = printf("once ");
  return count++ + calls++ + zeroed++;
}

template <class T> __attribute__((noinline)) void raise(int n) {
  Noisy noisy;
  if (n)
    throw T();
}

template <class T> __attribute__((noinline)) int pick(T n) {
  switch (n) {
  case 0: return next();
  case 1: return primes[next() & 3];
  case 2: return printf("two");
  case 3: return next() * 3;
  case 4: return printf("%d", n) + 1;
  case 5: return next() - 9;
  }
  return 0;
}

int main(int argc, char **) {
  try {
    raise<Polygon<4>>(argc + Polygon<3>::made);
  } catch (const Shape &shape) {
    printf("%d\n", shape.sides() + pick(argc));
  }
}
