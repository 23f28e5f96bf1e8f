#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <vector>

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*>;
using Scalar = Kokkos::View<double>;

// OpenMP cannot divide a single thread between two instances.
std::vector<Space> two_instances() {
  if (Space().concurrency() < 2) return {Space(), Space()};
  return Kokkos::Experimental::partition_space(Space(), 1, 1);
}

// Only queues its two kernels: a reduction into a View need not wait.
void normalise(Space queue, Vector x, Scalar total) {
  Kokkos::RangePolicy<Space> all(queue, 0, x.size());
  Kokkos::parallel_reduce("total", all, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); }, total);
  Kokkos::parallel_for("scale", all, KOKKOS_LAMBDA(int i) { x(i) /= total(); });
}

double distance(Vector x, Vector y, Scalar total_x, Scalar total_y) {
  auto queues = two_instances();
  normalise(queues[0], x, total_x);
  normalise(queues[1], y, total_y);
  queues[0].fence();
  queues[1].fence();
  double result = 0;
  Kokkos::parallel_reduce("distance", x.size(), KOKKOS_LAMBDA(int i, double& sum) { sum += Kokkos::abs(x(i) - y(i)); }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector x("x", 4), y("y", 4);
  Scalar total_x("total_x"), total_y("total_y");
  Kokkos::parallel_for("counts", 4, KOKKOS_LAMBDA(int i) {
    x(i) = 2;
    y(i) = 2 * i + 1;
  });
  Kokkos::fence();  // the new instances do not wait for the default one
  double got = distance(x, y, total_x, total_y);
  std::printf("got %g, want 0.5\n", got);
  return got == 0.5 ? 0 : 1;
}
