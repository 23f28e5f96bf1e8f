#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>

using Shared = Kokkos::View<double*, Kokkos::SharedSpace>;

double compete(Shared u, Shared fitness, int steps) {
  const int n = u.size();
  for (int step = 0; step < steps; step++) {
    double largest = 0;
    Kokkos::parallel_reduce("grow", n, KOKKOS_LAMBDA(int i, double& most) {
      u(i) *= fitness(i);
      most = Kokkos::max(most, u(i));
    }, Kokkos::Max<double>(largest));
    Kokkos::parallel_for("rescale", n, KOKKOS_LAMBDA(int i) { u(i) = i == 0 ? 0.5 : u(i) / largest; });
  }
  double result = 0;
  Kokkos::parallel_reduce("sum", n, KOKKOS_LAMBDA(int i, double& sum) { sum += u(i); }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 2048;
  Shared u("u", n), fitness("fitness", n);
  Kokkos::parallel_for("begin", n, KOKKOS_LAMBDA(int i) {
    u(i) = 1;
    fitness(i) = 1 + i % 2;
  });
  double got = compete(u, fitness, 5);
  std::printf("got %.5f, want 1056.46875\n", got);
  return got == 1056.46875 ? 0 : 1;
}
