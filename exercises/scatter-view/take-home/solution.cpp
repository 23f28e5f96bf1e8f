#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <cstdio>

// Sets total(c) to the sum of the charges of the particles in cell c.
void deposit(Kokkos::View<const int*> cell, Kokkos::View<const double*> charge, Kokkos::View<double*> total) {
  // Where the ScatterView keeps copies, its reset would leave total alone, so clear that directly.
  Kokkos::deep_copy(total, 0.0);
  auto scatter = Kokkos::Experimental::create_scatter_view(total);
  Kokkos::parallel_for("deposit", cell.size(), KOKKOS_LAMBDA(int p) {
    auto access = scatter.access();
    access(cell(p)) += charge(p);
  });
  Kokkos::Experimental::contribute(total, scatter);
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  const int particles = 4000, cells = 4;
  Kokkos::View<int*> cell("cell", particles);
  Kokkos::View<double*> charge("charge", particles), total("total", cells);
  Kokkos::parallel_for("cells", particles, KOKKOS_LAMBDA(int p) { cell(p) = p % cells; });
  Kokkos::deep_copy(charge, 0.5);
  Kokkos::deep_copy(total, -1.0);

  deposit(cell, charge, total);
  double got;
  Kokkos::deep_copy(got, Kokkos::subview(total, 3));
  std::printf("got %g, want 500\n", got);
  return got == 500 ? 0 : 1;
}
