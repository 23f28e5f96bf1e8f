// The twin of sweep.go.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <vector>

// Like par.Benchmark, this gives the median time of a call over 100 ms of batches, after 25 ms that are not counted.
template <class Call>
double median_seconds(Call call) {
  long calls = 1;
  auto batch = [&] {
    Kokkos::Timer timer;
    for (long repeat = 0; repeat < calls; ++repeat) call();
    Kokkos::fence();
    return timer.seconds();
  };
  while (batch() < 1e-3) calls *= 2;
  for (Kokkos::Timer warm; warm.seconds() < 0.025;) batch();
  std::vector<double> times;
  for (Kokkos::Timer spent; spent.seconds() < 0.1;) times.push_back(batch() / calls);
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

template <class Layout>
void measure(long n, long m, const char* layout) {
  Kokkos::View<double**, Layout> A("A", n, m);
  Kokkos::View<double*> x("x", m), y("y", n);
  Kokkos::deep_copy(A, 1);
  Kokkos::deep_copy(x, 2);
  Kokkos::deep_copy(y, 3);
  double sum = 0;
  const double seconds = median_seconds([&] {
    Kokkos::parallel_reduce("yAx", n, KOKKOS_LAMBDA(long j, double& update) {
      double row = 0;
      for (long i = 0; i < m; ++i) row += A(j, i) * x(i);
      update += y(j) * row;
    }, sum);
  });
  if (sum != 6 * n * m) Kokkos::abort("wrong result");
  std::printf("%ld × %ld, %s\t%g\tGB/s\n", n, m, layout, 8 * (n * m + m + n) / seconds / 1e9);
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const long elements = 1 << 26;
  for (long rows = 1 << 12; rows <= elements / 4; rows *= 2) {
    measure<Kokkos::LayoutRight>(rows, elements / rows, "LayoutRight");
    measure<Kokkos::LayoutLeft>(rows, elements / rows, "LayoutLeft");
  }
}
