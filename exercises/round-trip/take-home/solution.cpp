#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>

using Vector = Kokkos::View<double*>;

void step(Vector next, Vector now) {
  const int n = now.extent_int(0);
  Kokkos::parallel_for("smooth", n, KOKKOS_LAMBDA(int i) {
    next(i) = i == 0 || i == n - 1 ? now(i) : (now(i - 1) + 2 * now(i) + now(i + 1)) / 4;
  });
}

void smooth(std::vector<double>& signal, int steps) {
  Vector now("now", signal.size()), next("next", signal.size());
  auto mirror = Kokkos::create_mirror_view(now);
  for (size_t i = 0; i < signal.size(); ++i) mirror(i) = signal[i];
  Kokkos::deep_copy(now, mirror);
  for (int done = 0; done < steps; ++done) {
    step(next, now);
    std::swap(now, next);
  }
  Kokkos::deep_copy(mirror, now);
  for (size_t i = 0; i < signal.size(); ++i) signal[i] = mirror(i);
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  std::vector<double> signal{0, 0, 0, 64, 0, 0, 0};
  smooth(signal, 3);

  for (double value : signal) std::printf("%g ", value);
  std::printf("\n");
  return signal == std::vector<double>{0, 6, 15, 20, 15, 6, 0} ? 0 : 1;
}
