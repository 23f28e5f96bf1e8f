// A suite that makes the library write each kind of row.
#include <benchmark/benchmark.h>

static void spin(benchmark::State& state) {
  for (auto _ : state) {
    for (long i = 0; i < state.range(0); i++) benchmark::DoNotOptimize(i);
  }
  state.SetBytesProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
  state.counters["zero"] = 0;  // whose coefficient of variation is NaN
}
BENCHMARK(spin)->Name("repeated")->Arg(1000)->Iterations(100)->Repetitions(4)->Unit(benchmark::kMicrosecond);
BENCHMARK(spin)->Name("summarised")->Arg(1000)->Iterations(100)->Repetitions(5)->ReportAggregatesOnly();
BENCHMARK(spin)->Name("growth")->Arg(100)->Arg(1000)->Iterations(100)->Complexity();

static void manual(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(0.25);
}
BENCHMARK(manual)->Iterations(2)->UseManualTime()->Unit(benchmark::kMillisecond);

static void broken(benchmark::State& state) { state.SkipWithError("no \"NaN\" here"); }
BENCHMARK(broken);

BENCHMARK_MAIN();
