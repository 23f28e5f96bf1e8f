#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>

// Sacado hides the last dimension, and the loops over it. Here they are written out, so that the program builds with Kokkos alone.
// That dimension holds p partials and then the value, side by side.
using DualMatrix = Kokkos::View<double***, Kokkos::LayoutRight>;
using DualVector = Kokkos::View<double**, Kokkos::LayoutRight>;

using Space = Kokkos::DefaultExecutionSpace;
using Policy = Kokkos::TeamPolicy<Space>;
using Temporary = Kokkos::View<double**, Kokkos::LayoutRight, Space::scratch_memory_space, Kokkos::MemoryUnmanaged>;

void means(DualMatrix A, DualVector b, DualVector c) {
  const int m = A.extent(0), n = A.extent(1), p = A.extent(2) - 1;
  const bool on_cpu = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  const int threads = on_cpu ? 1 : 4, lanes = on_cpu ? 1 : 32;
  Policy policy((m + threads - 1) / threads, threads, lanes);
  policy.set_scratch_size(0, Kokkos::PerThread(Temporary::shmem_size(2, p)));

  Kokkos::parallel_for("means", policy, KOKKOS_LAMBDA(const Policy::member_type& team) {
    const int i = team.league_rank() * threads + team.team_rank();
    if (i >= m) return;
    const auto partials = Kokkos::ThreadVectorRange(team, p);
    Temporary t(team.thread_scratch(0), 2, p);  // the partials of the two sums
    double product = 0, weight = 0;              // their values, of which every lane has a copy

    Kokkos::parallel_for(partials, [&](int k) { t(0, k) = t(1, k) = 0; });
    for (int j = 0; j < n; j++) {
      const double a = A(i, j, p), x = b(j, p);
      product += a * x;
      weight += a;
      Kokkos::parallel_for(partials, [&](int k) {
        t(0, k) += A(i, j, k) * x + a * b(j, k);
        t(1, k) += A(i, j, k);
      });
    }
    const double mean = product / weight;
    Kokkos::parallel_for(partials, [&](int k) { c(i, k) = (t(0, k) - mean * t(1, k)) / weight; });
    Kokkos::single(Kokkos::PerThread(team), [&] { c(i, p) = mean; });
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int m = 10, n = 5, p = 32;
  DualMatrix A("A", m, n, p + 1);
  DualVector b("b", n, p + 1), c("c", m, p + 1);
  Kokkos::deep_copy(A, 1.0);
  Kokkos::parallel_for("b", n, KOKKOS_LAMBDA(int j) {
    b(j, p) = j;
    b(j, j) = 1;  // input number j
  });
  means(A, b, c);

  auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), c);
  int wrong = 0;
  for (int i = 0; i < m; i++)
    for (int k = 0; k <= p; k++) wrong += std::abs(host(i, k) - (k == p ? 2 : k < n ? 0.2 : 0)) > 1e-14;
  std::printf("%d numbers are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
}
