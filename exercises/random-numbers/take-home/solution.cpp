#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <cstdio>

// Estimates pi from so many throws by each of so many iterations.
//
// Kokkos sizes its pool for the execution space, and get_state lends whichever generator is free,
// so unlike the Go version this one may give other digits on another machine or another run.
double estimate_pi(Kokkos::Random_XorShift64_Pool<> pool, int iterations, int throws) {
  long hits;
  Kokkos::parallel_reduce("darts", iterations, KOKKOS_LAMBDA(int, long& update) {
    auto generator = pool.get_state();
    for (int dart = 0; dart < throws; ++dart) {
      const double x = generator.drand(), y = generator.drand();
      if (x * x + y * y < 1) update += 1;
    }
    pool.free_state(generator);
  }, hits);
  return 4.0 * hits / iterations / throws;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  const double got = estimate_pi(Kokkos::Random_XorShift64_Pool<>(2024), 1000, 1000);
  std::printf("got %g, want about 3.14\n", got);
  // A million darts have a standard deviation of 0.0016.
  return Kokkos::abs(got - Kokkos::numbers::pi) < 0.02 ? 0 : 1;
}
