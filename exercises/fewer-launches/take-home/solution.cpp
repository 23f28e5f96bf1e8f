#include <Kokkos_Core.hpp>
#include <cstdio>

using Vector = Kokkos::View<double*>;

void evaluate(Vector c, Vector x, Vector y) {
  Kokkos::parallel_for("evaluate", x.extent(0), KOKKOS_LAMBDA(int i) {
    const double at = x(i);
    double value = 0;
    for (int k = 0; k < c.extent_int(0); ++k) value = value * at + c(k);
    y(i) = value;
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector c("c", 5), x("x", 200), y("y", 200);
  Kokkos::parallel_for("c", c.extent(0), KOKKOS_LAMBDA(int k) { c(k) = k; });
  Kokkos::deep_copy(x, 10.0);
  evaluate(c, x, y);

  double got;
  Kokkos::deep_copy(got, Kokkos::subview(y, 199));
  std::printf("got %g, want %g\n", got, 1234.0);
  return got == 1234.0 ? 0 : 1;
}
