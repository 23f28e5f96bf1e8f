#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <utility>

using Plate = Kokkos::View<double**>;

double step(Plate next, Plate u, double r) {
  const int rows = u.extent(0), columns = u.extent(1);
  double result = 0;
  Kokkos::parallel_reduce("step", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {rows, columns}),
      KOKKOS_LAMBDA(int i, int j, double& largest) {
        double change = 0;
        if (0 < i && i < rows - 1 && 0 < j && j < columns - 1)
          change = r * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j));
        next(i, j) = u(i, j) + change;
        largest = Kokkos::max(largest, Kokkos::abs(change));
      }, Kokkos::Max<double>(result));
  return result;
}

int solve(Plate u, double r, double tolerance, int max_steps) {
  Plate now = u, next("next", u.extent(0), u.extent(1));
  int steps = 0;
  while (steps < max_steps) {
    double change = step(next, now, r);
    std::swap(now, next);
    steps++;
    if (change < tolerance) break;
  }
  // Swapping moves handles and not elements, so the caller's View may hold the step before last.
  if (steps % 2 == 1) Kokkos::deep_copy(u, now);
  return steps;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Plate u("u", 7, 9);
  Kokkos::parallel_for("hot edge", u.extent(1), KOKKOS_LAMBDA(int j) { u(0, j) = 100; });
  int steps = solve(u, 0.2, 0.1, 1000);
  double middle = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u)(3, 4);
  std::printf("got %d steps and %.1f in the middle, want 44 and 33.3\n", steps, middle);
  return steps == 44 && std::abs(middle - 33.3) < 0.1 ? 0 : 1;
}
