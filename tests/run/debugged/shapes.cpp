// What C++ adds to debug information. A debugger stops in `stop`, and prints the variables of each caller.
extern "C" __attribute__((noinline)) void stop() { asm volatile("" ::: "memory"); }

namespace geometry {
inline namespace v1 {
enum class Unit : unsigned char { metre = 1, foot = 200 };
enum Sign { negative = -1, zero, positive };
}  // namespace v1
namespace {
int hidden = 17;
}

template <typename T, int N, bool Exact = true>
struct Vector {
  T parts[N];
  static constexpr int size = N;
  static constexpr double tolerance = 0.25;
  static int made;
  T sum() const {
    T total{};
    for (const T &part : parts) total += part;
    stop();
    return total;
  }
};
template <typename T, int N, bool Exact>
int Vector<T, N, Exact>::made = 3;

struct Named {
  char name[6] = "shape";
  virtual ~Named() = default;
  virtual long area(long scale) const = 0;
};
struct Counted {
  unsigned uses : 3, shared : 1;
  int balance : 12;
};
struct Left : virtual Counted {
  short left = -2;
};
class Square : public Named, public Left {
  long side;

 protected:
  union {
    float ratio;
    int raw;
  };

 public:
  explicit Square(long side) : Counted{5, 1, -300}, side(side), ratio(1.5f) { stop(); }
  long area(long scale) const override {
    long result = side * side * scale;
    stop();
    return result;
  }
};
}  // namespace geometry

using geometry::Unit;
namespace geo = geometry;
thread_local int per_thread = 4;

struct Large {
  long words[5];
  Large(long first) : words{first, 2, 3, 4, 5} {}
  Large(const Large &other) : Large(other.words[0] + 1) {}
};

template <typename... Rest>
static auto count(Large copied, int &&moved, Rest... rest) {
  auto total = copied.words[0] + moved + (rest + ...);
  stop();
  return total;
}

static Large make(int first) {
  Large made(first);
  stop();
  return made;
}

static inline __attribute__((always_inline)) int twice(int once) {
  int both = once * 2;
  stop();
  return both;
}

static void thrower(int code) {
  struct Local {
    int code;
  } local{code};
  stop();
  throw local.code;
}

int main() {
  using namespace geometry;
  Vector<short, 3> triple{{1, -2, 30}};
  Square square(7);
  const Named &named = square;
  Unit unit = Unit::foot;
  Sign sign = negative;
  short Left::*member = &Left::left;
  decltype(nullptr) nothing = nullptr;
  __int128 wide = -(static_cast<__int128>(5) << 80);
  long double precise = 2.25L;
  _Complex float wave = {1.0f, -3.0f};
  char16_t letter = u'x';
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  typedef int four __attribute__((vector_size(16)));
  four lanes = {4, 3, 2, 1};
  bool flag = true;
  auto add = [&, bias = 3](int more) {
    stop();
    return more + bias + hidden + triple.sum();
  };
  int result = add(twice(4)) + named.area(2) + count(make(6), 8, 'a', 2.5) + triple.made + per_thread;
  try {
    thrower(9);
  } catch (int caught) {
    static int catches = 1;
    result += caught + catches++;
    stop();
  }
  stop();
  return result == 0;
}
