#include <Kokkos_Core.hpp>
#include <cstdio>

// The parallel index comes second here, so each space wants the layout that is not its default.
constexpr bool on_host =
    Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
using Table = Kokkos::View<double**, std::conditional_t<on_host, Kokkos::LayoutLeft, Kokkos::LayoutRight>>;

void find_means(Table table, Kokkos::View<double*> means) {
  const int times = table.extent_int(0);
  Kokkos::parallel_for("means", table.extent(1), KOKKOS_LAMBDA(int s) {
    double sum = 0;
    for (int t = 0; t < times; ++t) sum += table(t, s);
    means(s) = sum / times;
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int times = 32, sensors = 128;
  Table table("table", times, sensors);
  Kokkos::View<double*> means("means", sensors);
  Kokkos::parallel_for("readings", sensors, KOKKOS_LAMBDA(int s) {
    for (int t = 0; t < times; ++t) table(t, s) = s + 2 * t;
  });
  find_means(table, means);

  double got;
  Kokkos::deep_copy(got, Kokkos::subview(means, 5));
  std::printf("got %g, want %g\n", got, times + 4.0);
  return got == times + 4.0 ? 0 : 1;
}
