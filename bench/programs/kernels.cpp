// The twin of kernels.go. Its argument chooses some kernels, with commas between.
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>

using Vector = Kokkos::View<double*>;
using Matrix = Kokkos::View<double**>;
using RowMatrix = Kokkos::View<double**, Kokkos::LayoutRight>;
using Teams = Kokkos::TeamPolicy<>;
using Team = const Teams::member_type&;
using Scratch = Kokkos::DefaultExecutionSpace::scratch_memory_space;

constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;

template <class Launch>
double steady_seconds(Launch launch) {
  auto batch = [&](long count) {
    Kokkos::fence();
    Kokkos::Timer timer;
    for (long repeat = 0; repeat < count; ++repeat) launch();
    Kokkos::fence();
    return timer.seconds() / count;
  };
  double each = batch(1), warm = 0;
  for (long count = 1; warm < 0.03; count *= 2) {
    each = batch(count);
    warm += each * count;
  }
  return batch(std::max(3L, long(0.05 / each)));
}

template <class Launch>
double per_second(long work, Launch launch) {
  return work / steady_seconds(launch);
}

void check(bool right) {
  if (!right) Kokkos::abort("wrong result");
}

template <class Right>
void check_all(long n, Right right) {
  long total = 0;
  Kokkos::parallel_reduce("check", n, KOKKOS_LAMBDA(long i, long& count) { count += right(i); }, total);
  check(total == n);
}

Vector ramp(const std::string& label, long n) {
  Vector v(label, n);
  Kokkos::parallel_for(label, n, KOKKOS_LAMBDA(long i) { v(i) = i; });
  return v;
}

Vector filled(const std::string& label, long n, double value) {
  Vector v(label, n);
  Kokkos::deep_copy(v, value);
  return v;
}

double triad(long n) {
  Vector a = filled("a", n, 0), b = ramp("b", n), c = filled("c", n, 2);
  const double rate = per_second(24 * n, [&] {
    Kokkos::parallel_for("triad", n, KOKKOS_LAMBDA(long i) { a(i) = b(i) + 3 * c(i); });
  });
  check_all(n, KOKKOS_LAMBDA(long i) { return a(i) == i + 6; });
  return rate / 1e9;
}

double dot(long n) {
  Vector a = ramp("a", n), b = filled("b", n, 2);
  double sum = 0;
  const double rate = per_second(16 * n, [&] {
    Kokkos::parallel_reduce("dot", n, KOKKOS_LAMBDA(long i, double& update) { update += a(i) * b(i); }, sum);
  });
  check(sum == n * (n - 1));
  return rate / 1e9;
}

// This is apart from yax, since nvcc allows no kernel in a template that is given a host lambda.
template <class M>
M index_sums(long n, long m) {
  M A("A", n, m);
  Kokkos::parallel_for("A", n, KOKKOS_LAMBDA(long j) {
    for (long i = 0; i < m; ++i) A(j, i) = i + j;
  });
  return A;
}

template <class M, class Product>
double yax(long n, long m, Product product) {
  const M A = index_sums<M>(n, m);
  Vector x = filled("x", m, 1), y = filled("y", n, 2);
  double sum = 0;
  const double rate = per_second(8 * (n * m + m + n), [&] { product(A, x, y, sum); });
  check(sum == n * m * (n + m - 2));
  return rate / 1e9;
}

double yax_flat(long n) {
  return yax<Matrix>(n, on_gpu ? n / 1024 : 1024, [&](const Matrix& A, const Vector& x, const Vector& y, double& sum) {
    const long m = A.extent(1);
    Kokkos::parallel_reduce("yAx", n, KOKKOS_LAMBDA(long j, double& update) {
      double row = 0;
      for (long i = 0; i < m; ++i) row += A(j, i) * x(i);
      update += y(j) * row;
    }, sum);
  });
}

double yax_teams(long n) {
  const Teams teams(n, Kokkos::AUTO);
  return yax<RowMatrix>(n, 1024, [&](const RowMatrix& A, const Vector& x, const Vector& y, double& sum) {
    const long m = A.extent(1);
    Kokkos::parallel_reduce("yAx by teams", teams, KOKKOS_LAMBDA(Team team, double& update) {
      const long j = team.league_rank();
      double row = 0;
      Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, m), [&](long i, double& part) { part += A(j, i) * x(i); }, row);
      Kokkos::single(Kokkos::PerTeam(team), [&] { update += y(j) * row; });
    }, sum);
  });
}

double stencil(long n) {
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3>, Kokkos::IndexType<std::conditional_t<on_gpu, int, long>>>;
  Kokkos::View<double***> u("u", n, n, n), v("v", n, n, n);
  Kokkos::parallel_for("u", Box({0, 0, 0}, {n, n, n}), KOKKOS_LAMBDA(long i, long j, long k) {
    u(i, j, k) = i * i + 2 * j * j + 3 * k * k;
  });
  const Box interior = on_gpu ? Box({1, 1, 1}, {n - 1, n - 1, n - 1}, {32, 4, 2}) : Box({1, 1, 1}, {n - 1, n - 1, n - 1});
  const long m = n - 2;
  const double rate = per_second(16 * m * m * m, [&] {
    Kokkos::parallel_for("stencil", interior, KOKKOS_LAMBDA(long i, long j, long k) {
      const double around = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
      v(i, j, k) = around - 6 * u(i, j, k);
    });
  });
  check_all(m * m * m, KOKKOS_LAMBDA(long c) { return v(1 + c / (m * m), 1 + c / m % m, 1 + c % m) == 12; });
  return rate / 1e9;
}

double sparse_mat_vec(long n) {
  auto length = KOKKOS_LAMBDA(long row) { return 4 + row % 9; };
  auto column = KOKKOS_LAMBDA(long row, long k) { return (row + 37 * k * k) % n; };
  Kokkos::View<int*> starts("starts", n + 1);
  long entries = 0;
  Kokkos::parallel_scan("starts", n, KOKKOS_LAMBDA(long row, long& update, bool final) {
    update += length(row);
    if (final) starts(row + 1) = update;
  }, entries);
  Kokkos::View<int*> columns("columns", entries);
  Vector values = filled("values", entries, 2);
  Kokkos::parallel_for("columns", n, KOKKOS_LAMBDA(long row) {
    for (long k = 0; k < length(row); ++k) columns(starts(row) + k) = column(row, k);
  });
  Vector x = ramp("x", n), y = filled("y", n, 0);
  const double rate = per_second(2 * entries, [&] {
    Kokkos::parallel_for("spmv", n, KOKKOS_LAMBDA(long row) {
      double sum = 0;
      for (long k = starts(row), end = starts(row + 1); k < end; ++k) sum += values(k) * x(columns(k));
      y(row) = sum;
    });
  });
  check_all(n, KOKKOS_LAMBDA(long row) {
    long want = 0;
    for (long k = 0; k < length(row); ++k) want += 2 * column(row, k);
    return y(row) == want;
  });
  return rate / 1e9;
}

double histogram(long n) {
  Kokkos::View<int*> keys("keys", n), bins("bins", n / 8);
  Kokkos::parallel_for("keys", n, KOKKOS_LAMBDA(long i) { keys(i) = i * 2654435761 % n / 8; });
  int launches = 0;
  const double rate = per_second(n, [&] {
    Kokkos::parallel_for("histogram", n, KOKKOS_LAMBDA(long i) { Kokkos::atomic_add(&bins(keys(i)), 1); });
    ++launches;
  });
  check_all(n / 8, KOKKOS_LAMBDA(long bin) { return bins(bin) == 8 * launches; });
  return rate / 1e6;
}

double scan(long n) {
  Kokkos::View<long*> in("in", n), out("out", n);
  Kokkos::parallel_for("in", n, KOKKOS_LAMBDA(long i) { in(i) = i; });
  long total = 0;
  const double rate = per_second(16 * n, [&] {
    Kokkos::parallel_scan("scan", n, KOKKOS_LAMBDA(long i, long& update, bool final) {
      update += in(i);
      if (final) out(i) = update;
    }, total);
  });
  check_all(n, KOKKOS_LAMBDA(long i) { return out(i) == i * (i + 1) / 2; });
  return rate / 1e9;
}

double transpose(long n) {
  constexpr long edge = 32;
  using Tile = Kokkos::View<double[edge][edge + on_gpu], Kokkos::LayoutRight, Scratch, Kokkos::MemoryUnmanaged>;
  RowMatrix A("A", n, n), B("B", n, n);
  const long across = n / edge;
  Kokkos::parallel_for("A", n * n, KOKKOS_LAMBDA(long c) { A(c / n, c % n) = c; });
  const Teams teams = Teams(across * across, on_gpu ? 8 : 1, on_gpu ? edge : 1).set_scratch_size(0, Kokkos::PerTeam(Tile::shmem_size()));
  const double rate = per_second(16 * n * n, [&] {
    Kokkos::parallel_for("transpose", teams, KOKKOS_LAMBDA(Team team) {
      const long top = team.league_rank() / across * edge, left = team.league_rank() % across * edge;
      const Tile tile(team.team_scratch(0));
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, edge), [&](long i) {
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, edge), [&](long j) { tile(i, j) = A(top + i, left + j); });
      });
      team.team_barrier();
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, edge), [&](long j) {
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, edge), [&](long i) { B(left + j, top + i) = tile(i, j); });
      });
    });
  });
  check_all(n * n, KOKKOS_LAMBDA(long c) { return B(c % n, c / n) == c; });
  return rate / 1e9;
}

double n_body(long n) {
  constexpr double softening = 0.01;
  Vector x = ramp("x", n), y = ramp("y", n), z = ramp("z", n), mass = filled("mass", n, 2);
  Kokkos::View<double* [3]> pull("pull", n);
  const double rate = per_second(n * n, [&] {
    Kokkos::parallel_for("n-body", n, KOKKOS_LAMBDA(long i) {
      const double xi = x(i), yi = y(i), zi = z(i);
      double ax = 0, ay = 0, az = 0;
      for (long j = 0; j < n; ++j) {
        const double dx = x(j) - xi, dy = y(j) - yi, dz = z(j) - zi;
        const double r2 = softening + dx * dx + dy * dy + dz * dz;
        const double scale = mass(j) / (r2 * Kokkos::sqrt(r2));
        ax += scale * dx, ay += scale * dy, az += scale * dz;
      }
      pull(i, 0) = ax, pull(i, 1) = ay, pull(i, 2) = az;
    });
  });
  check_all(n, KOKKOS_LAMBDA(long i) {
    double want = 0;
    for (long j = 0; j < n; ++j) {
      const double d = j - i, r2 = 3 * d * d + softening;
      want += 2 * d / (r2 * Kokkos::sqrt(r2));
    }
    return Kokkos::abs(pull(i, 0) - want) + Kokkos::abs(pull(i, 1) - want) + Kokkos::abs(pull(i, 2) - want) < 1e-12;
  });
  return rate / 1e6;
}

// The last dimension has the partials and then the value, as Sacado's hidden one does.
// On a GPU the rows come next, as in its contiguous LayoutLeft, so that a team's threads read neighbours.
double dual_mat_vec(long n) {
  using Temporary = Kokkos::View<double*, Scratch, Kokkos::MemoryUnmanaged>;
  constexpr long slots = 8 + 1;
  Kokkos::View<double***, Kokkos::LayoutRight> A("A", on_gpu ? 100 : n, on_gpu ? n : 100, slots);
  RowMatrix b("b", 100, slots), c("c", n, slots);
  Kokkos::deep_copy(A, 1);
  Kokkos::deep_copy(b, 1);
  const long m = b.extent(0), p = A.extent(2) - 1, size = on_gpu ? 16 : 1;
  const Teams teams = Teams(n / size, size, on_gpu ? p : 1).set_scratch_size(0, Kokkos::PerThread(Temporary::shmem_size(p + 1)));
  const double rate = per_second(n * m * (2 + 4 * p), [&] {
    Kokkos::parallel_for("dual mat-vec", teams, KOKKOS_LAMBDA(Team team) {
      const long i = team.league_rank() * team.team_size() + team.team_rank();
      const Temporary t(team.thread_scratch(0), p + 1);
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, p + 1), [&](long k) { t(k) = 0; });
      for (long j = 0; j < m; ++j) {
        const long outer = on_gpu ? j : i, inner = on_gpu ? i : j;
        const double x = A(outer, inner, p), y = b(j, p);
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, p), [&](long k) { t(k) += A(outer, inner, k) * y + x * b(j, k); });
        Kokkos::single(Kokkos::PerThread(team), [&] { t(p) += x * y; });
      }
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, p + 1), [&](long k) { c(i, k) = t(k); });
    });
  });
  check_all(n * p, KOKKOS_LAMBDA(long e) { return c(e / p, p) == m && c(e / p, e % p) == 2 * m; });
  return rate / 1e9;
}

double empty_launch(long n) {
  return 1e6 * steady_seconds([&] { Kokkos::parallel_for("empty", n, KOKKOS_LAMBDA(long){}); });
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const std::string chosen = argc > 1 ? argv[1] : "all";
  using Sizes = std::initializer_list<long>;
  auto run = [&](const std::string& name, const char* unit, double (*kernel)(long), Sizes cpu_sizes, Sizes gpu_sizes) {
    if (chosen != "all" && ("," + chosen + ",").find("," + name + ",") == std::string::npos) return;
    for (long n : on_gpu ? gpu_sizes : cpu_sizes) std::printf("%s, n = %ld\t%g\t%s\n", name.c_str(), n, kernel(n), unit);
  };
  run("triad", "GB/s", triad, {1 << 16, 1 << 24}, {1 << 20, 1 << 26});
  run("dot", "GB/s", dot, {1 << 16, 1 << 24}, {1 << 20, 1 << 26});
  run("yax-flat", "GB/s", yax_flat, {128, 32768}, {1 << 16, 1 << 18});
  run("yax-teams", "GB/s", yax_teams, {128, 32768}, {2048, 1 << 17});
  run("stencil", "GB/s", stencil, {48, 250}, {98, 386});
  run("spmv", "GFLOP/s", sparse_mat_vec, {1 << 13, 1 << 21}, {1 << 17, 1 << 23});
  run("histogram", "M updates/s", histogram, {1 << 15, 1 << 22}, {1 << 21, 1 << 26});
  run("scan", "GB/s", scan, {1 << 16, 1 << 24}, {1 << 20, 1 << 26});
  run("transpose", "GB/s", transpose, {288, 4000}, {1024, 8000});
  run("nbody", "M pairs/s", n_body, {256, 4096}, {1 << 15, 1 << 17});
  run("dual", "GFLOP/s", dual_mat_vec, {256, 40000}, {4096, 1 << 17});
  run("launch", "µs", empty_launch, {64}, {64});
}
