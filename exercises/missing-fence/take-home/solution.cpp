#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <vector>

using Space = Kokkos::DefaultExecutionSpace;
using Table = Kokkos::View<double**, Kokkos::HostSpace>;
using Energies = Kokkos::View<double*, Kokkos::SharedSpace>;

// OpenMP cannot divide a single thread between two instances.
std::vector<Space> two_instances() {
  if (Space().concurrency() < 2) return {Space(), Space()};
  return Kokkos::Experimental::partition_space(Space(), 1, 1);
}

int loudest(Table table, Energies energies) {
  const int rows = table.extent(0), n = table.extent(1);
  Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> staging("staging", n);
  Kokkos::View<double*> buffer("buffer", n);
  auto queues = two_instances();
  Space copier = queues[0], adder = queues[1];

  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < n; i++) staging(i) = table(row, i);
    adder.fence();  // the last row's kernel reads buffer
    Kokkos::deep_copy(copier, buffer, staging);
    copier.fence();  // the kernel needs buffer, and the next row will overwrite staging
    Kokkos::parallel_reduce("energy", Kokkos::RangePolicy<Space>(adder, 0, n),
        KOKKOS_LAMBDA(int i, double& sum) { sum += buffer(i) * buffer(i); }, Kokkos::subview(energies, row));
  }
  adder.fence();  // the host is about to read energies

  int best = 0;
  for (int row = 0; row < rows; row++)
    if (energies(row) > energies(best)) best = row;
  return best;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Table table("table", 3, 4);
  for (int i = 0; i < 4; i++) {
    table(0, i) = 1;
    table(1, i) = 3;
    table(2, i) = 2;
  }
  Energies energies("energies", 3);
  int got = loudest(table, energies);
  std::printf("got row %d, want 1\n", got);
  return got == 1 && energies(1) == 36 ? 0 : 1;
}
