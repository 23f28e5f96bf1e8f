#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>

// Sacado::Fad::SFad<double, 3> does this and much more. The few lines here let the program build with Kokkos alone.
struct Dual {
  double value = 0, partial[3] = {};

  KOKKOS_FUNCTION Dual& operator+=(const Dual& b) {
    value += b.value;
    for (int k = 0; k < 3; k++) partial[k] += b.partial[k];
    return *this;
  }
};

KOKKOS_INLINE_FUNCTION Dual variable(double value, int index) {
  Dual x{value};
  x.partial[index] = 1;
  return x;
}

// The chain rule, for a function with these slopes with respect to a and b.
KOKKOS_INLINE_FUNCTION Dual chain(double value, double slope_a, const Dual& a, double slope_b = 0, const Dual& b = {}) {
  Dual result{value};
  for (int k = 0; k < 3; k++) result.partial[k] = slope_a * a.partial[k] + slope_b * b.partial[k];
  return result;
}

KOKKOS_INLINE_FUNCTION Dual operator+(const Dual& a, const Dual& b) { return chain(a.value + b.value, 1, a, 1, b); }
KOKKOS_INLINE_FUNCTION Dual operator-(const Dual& a, const Dual& b) { return chain(a.value - b.value, 1, a, -1, b); }
KOKKOS_INLINE_FUNCTION Dual operator*(const Dual& a, const Dual& b) { return chain(a.value * b.value, b.value, a, a.value, b); }
KOKKOS_INLINE_FUNCTION Dual exp(const Dual& a) { return chain(Kokkos::exp(a.value), Kokkos::exp(a.value), a); }

template <>
struct Kokkos::reduction_identity<Dual> {
  KOKKOS_FUNCTION static Dual sum() { return {}; }
};

Dual loss(Kokkos::View<double*> t, Kokkos::View<double*> y, double room, double excess, double rate) {
  Dual total;
  Kokkos::parallel_reduce("loss", t.size(), KOKKOS_LAMBDA(int i, Dual& sum) {
    Dual miss = variable(room, 0) + variable(excess, 1) * exp(variable(rate, 2) * Dual{-t(i)}) - Dual{y(i)};
    sum += miss * miss;
  }, Kokkos::Sum<Dual>(total));
  return total;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Kokkos::View<double*> t("t", 2), y("y", 2);
  Kokkos::parallel_for("readings", 2, KOKKOS_LAMBDA(int i) {
    t(i) = i;
    y(i) = 79 - 32 * i;
  });
  Dual got = loss(t, y, 20, 60, std::log(2.0));
  std::printf("got %g and [%g %g %g], want 10 and [8 5 -180]\n", got.value, got.partial[0], got.partial[1], got.partial[2]);
  double error = std::abs(got.value - 10) + std::abs(got.partial[0] - 8) + std::abs(got.partial[1] - 5) + std::abs(got.partial[2] + 180);
  return error < 1e-9 ? 0 : 1;
}
