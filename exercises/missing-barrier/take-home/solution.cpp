#include <Kokkos_Core.hpp>
#include <cstdio>

using Team = Kokkos::TeamPolicy<>::member_type;
using Scratch = Kokkos::View<double*, Kokkos::DefaultExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;
using Rings = Kokkos::View<double**, Kokkos::LayoutRight>;

// Takes so many steps of diffusion on each row of u, which is a ring.
void diffuse(Rings u, int steps) {
  const int n = u.extent(1);
  auto policy = Kokkos::TeamPolicy<>(u.extent(0), Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(2 * Scratch::shmem_size(n)));
  Kokkos::parallel_for("diffuse", policy, KOKKOS_LAMBDA(const Team& team) {
    const int ring = team.league_rank();
    const auto points = Kokkos::TeamThreadRange(team, n);
    Scratch now(team.team_scratch(0), n), next(team.team_scratch(0), n);

    Kokkos::parallel_for(points, [&](int i) { now(i) = u(ring, i); });
    team.team_barrier();
    for (int step = 0; step < steps; ++step) {
      Kokkos::parallel_for(points, [&](int i) { next(i) = (now((i + n - 1) % n) + 2 * now(i) + now((i + 1) % n)) / 4; });
      team.team_barrier();  // nobody may overwrite a point that a neighbour has yet to read
      Kokkos::parallel_for(points, [&](int i) { now(i) = next(i); });
      team.team_barrier();  // nobody may read a point that a neighbour has yet to write
    }
    Kokkos::parallel_for(points, [&](int i) { u(ring, i) = now(i); });
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Rings u("u", 2, 8);
  Kokkos::deep_copy(Kokkos::subview(u, Kokkos::ALL, 3), 16.0);

  diffuse(u, 2);
  auto got = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  std::printf("got %g %g %g, want 1 4 6\n", got(0, 1), got(0, 2), got(0, 3));
  return got(0, 1) == 1 && got(0, 2) == 4 && got(0, 3) == 6 ? 0 : 1;
}
