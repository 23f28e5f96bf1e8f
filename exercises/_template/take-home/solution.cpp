#include <Kokkos_Core.hpp>
#include <cstdio>

// Sets y to factor * x, and returns the sum of the squares of y.
double scale(Kokkos::View<const double*> x, Kokkos::View<double*> y, double factor) {
  double squares;
  Kokkos::parallel_reduce("scale", x.size(), KOKKOS_LAMBDA(int i, double& update) {
    y(i) = factor * x(i);
    update += y(i) * y(i);
  }, squares);
  return squares;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Kokkos::View<double*> x("x", 10), y("y", 10);
  Kokkos::deep_copy(x, 1.0);
  const double got = scale(x, y, 3);
  std::printf("got %g, want 90\n", got);
  return got == 90 ? 0 : 1;
}
