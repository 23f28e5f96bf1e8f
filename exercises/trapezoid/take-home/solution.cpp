#include <Kokkos_Core.hpp>
#include <cstdio>

using Samples = Kokkos::View<const double*>;

double distance(Samples time, Samples speed) {
  double total;
  Kokkos::parallel_reduce("distance", time.extent(0) - 1, KOKKOS_LAMBDA(int i, double& update) {
    update += (time(i + 1) - time(i)) * (speed(i) + speed(i + 1)) / 2;
  }, total);
  return total;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Kokkos::View<double*> time("time", 4), speed("speed", 4);
  Kokkos::parallel_for("log", 4, KOKKOS_LAMBDA(int i) {
    time(i) = i * i;
    speed(i) = 2 * i + 10;
  });

  double got = distance(time, speed);
  std::printf("got %g, want %g\n", got, 125.0);
  return got == 125.0 ? 0 : 1;
}
