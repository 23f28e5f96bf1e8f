#include <Kokkos_Core.hpp>
#include <cstdio>

using Vector = Kokkos::View<double*>;

void ramp(Vector x, double start, double step) {
  Kokkos::parallel_for("ramp", x.extent(0), KOKKOS_LAMBDA(int i) { x(i) = start + i * step; });
}

void clip(Vector x, Vector y) {
  Kokkos::parallel_for("clip", x.extent(0), KOKKOS_LAMBDA(int i) { y(i) = Kokkos::max(x(i), 0.0); });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector x("x", 5), y("y", 5);
  ramp(x, -3, 1.5);
  clip(x, y);

  auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  double got = 0;
  for (int i = 0; i < 5; ++i) got += result(i);
  std::printf("got %g, want %g\n", got, 4.5);
  return got == 4.5 ? 0 : 1;
}
