#include <Kokkos_Core.hpp>
#include <cstdio>

using Team = Kokkos::TeamPolicy<>::member_type;
using Scratch = Kokkos::View<double*, Kokkos::DefaultExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;
using Matrix = Kokkos::View<double**>;

// Sets values(e, q) to the sum over i of basis(e, q, i) * weights(e, i).
void evaluate(Kokkos::View<double***> basis, Matrix weights, Matrix values) {
  const int points = basis.extent(1), n = basis.extent(2);
  auto policy = Kokkos::TeamPolicy<>(basis.extent(0), Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(n)));
  Kokkos::parallel_for("evaluate", policy, KOKKOS_LAMBDA(const Team& team) {
    const int e = team.league_rank();
    Scratch row(team.team_scratch(0), n);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n), [&](int i) { row(i) = weights(e, i); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, points), [&](int q) {
      double sum = 0;
      for (int i = 0; i < n; ++i) sum += basis(e, q, i) * row(i);
      values(e, q) = sum;
    });
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Kokkos::View<double***> basis("basis", 3, 5, 16);
  Matrix weights("weights", 3, 16), values("values", 3, 5);
  Kokkos::deep_copy(basis, 0.5);
  Kokkos::deep_copy(weights, 3.0);

  evaluate(basis, weights, values);
  double got;
  Kokkos::deep_copy(got, Kokkos::subview(values, 2, 4));
  std::printf("got %g, want 24\n", got);
  return got == 24 ? 0 : 1;
}
