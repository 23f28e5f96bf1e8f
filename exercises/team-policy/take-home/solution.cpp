#include <Kokkos_Core.hpp>
#include <cstdio>

using Team = Kokkos::TeamPolicy<>::member_type;
// A team's threads go along a row, so on a GPU too the row should lie in one piece.
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight>;

// Divides each row of A by its sum, and returns the sum of those sums.
double normalise(Matrix A) {
  double result;
  const Kokkos::TeamPolicy<> policy(A.extent(0), Kokkos::AUTO);
  Kokkos::parallel_reduce("normalise", policy, KOKKOS_LAMBDA(const Team& team, double& total) {
    const int j = team.league_rank();
    const auto columns = Kokkos::TeamThreadRange(team, A.extent_int(1));
    double row;
    Kokkos::parallel_reduce(columns, [&](int i, double& sum) { sum += A(j, i); }, row);
    // Every thread has the row's sum. All use it to divide, and only one may add it.
    Kokkos::parallel_for(columns, [&](int i) { A(j, i) /= row; });
    Kokkos::single(Kokkos::PerTeam(team), [&] { total += row; });
  }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Matrix A("A", 4, 256);
  Kokkos::deep_copy(A, 3.0);

  const double total = normalise(A);
  double last;
  Kokkos::deep_copy(last, Kokkos::subview(A, 3, 255));
  std::printf("got %g and %g, want 3072 and %g\n", total, last, 1.0 / 256);
  return total == 3072 && last == 1.0 / 256 ? 0 : 1;
}
