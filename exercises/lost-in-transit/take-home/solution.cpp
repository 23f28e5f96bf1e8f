#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>

using Vector = Kokkos::View<double*>;

Vector upload(const std::vector<double>& values) {
  Vector v("v", values.size());
  auto mirror = Kokkos::create_mirror_view(v);
  for (size_t i = 0; i < values.size(); ++i) mirror(i) = values[i];
  Kokkos::deep_copy(v, mirror);  // only now that the mirror is full
  return v;
}

std::vector<double> download(Vector v) {
  auto mirror = Kokkos::create_mirror_view(v);
  Kokkos::deep_copy(mirror, v);  // destination first
  return std::vector<double>(mirror.data(), mirror.data() + mirror.size());
}

auto checkpoint(Vector v) {
  auto saved = Kokkos::create_mirror(v);  // a new array, on a CPU too
  Kokkos::deep_copy(saved, v);
  return saved;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector v = upload({1, 2, 3});
  auto saved = checkpoint(v);
  Kokkos::parallel_for("double", v.extent(0), KOKKOS_LAMBDA(int i) { v(i) *= 2; });

  double got = 10 * download(v)[2] + saved(2);
  std::printf("got %g, want %g\n", got, 63.0);
  return got == 63.0 ? 0 : 1;
}
