#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <utility>

using Vector = Kokkos::View<double*>;

void smooth(Vector out, Vector in) {
  const int n = in.size();
  Kokkos::parallel_for("smooth", n, KOKKOS_LAMBDA(int i) { out(i) = (in((i + n - 1) % n) + in(i) + in((i + 1) % n)) / 3; });
}

double roughness(Vector u, int passes) {
  // A pass needs only the one before it, so two Views can take turns.
  Vector now("now", u.size()), next("next", u.size());
  Kokkos::deep_copy(now, u);
  for (int pass = 0; pass < passes; pass++) {
    smooth(next, now);
    std::swap(now, next);
  }
  double result = 0;
  Kokkos::parallel_reduce("roughness", u.size(), KOKKOS_LAMBDA(int i, double& sum) {
    double difference = now(i) - u(i);
    sum += difference * difference;
  }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector u("u", 1024);
  Kokkos::parallel_for("zigzag", u.size(), KOKKOS_LAMBDA(int i) { u(i) = i % 2; });
  double got = roughness(u, 10);
  std::printf("got %.3f, want 255.991\n", got);
  return std::abs(got - 255.991) < 1e-3 ? 0 : 1;
}
