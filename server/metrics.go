package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/gofiber/fiber/v2"

	"stride/runtime/protocol"
)

// Every label here takes its values from a closed list in the code, and none from a request or a runner.

func latencyBuckets() []float64 {
	return []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60}
}

// routeName is a route's pattern. An address could hold an invitation's token.
func routeName(c *fiber.Ctx) string {
	if name, _ := c.Locals(routeKey{}).(string); name != "" {
		return name
	}
	return "other"
}

// observe counts and logs each request.
func (s *Server) observe(c *fiber.Ctx) error {
	start := time.Now()
	err := c.Next()
	if err != nil {
		err = s.showError(c, err)
	}
	route, status, took := routeName(c), c.Response().StatusCode(), time.Since(start).Seconds()
	s.metrics.GetOrCreateCounter(fmt.Sprintf(`stride_requests_total{route=%q,status="%d"}`, route, status)).Inc()
	s.metrics.GetOrCreatePrometheusHistogramExt(fmt.Sprintf(`stride_request_seconds{route=%q}`, route), latencyBuckets()).Update(took)
	s.logFor(c).Debug("request", "status", status, "seconds", took)
	return err
}

// logFor adds the route and the user's number to each line.
func (s *Server) logFor(c *fiber.Ctx) *slog.Logger {
	if r, guarded := c.Locals(requestKey{}).(*request); guarded && r.user.ID != 0 {
		return s.config.Log.With("route", routeName(c), "user", r.user.ID)
	}
	return s.config.Log.With("route", routeName(c))
}

// countRun takes the time from the request to the verdict, with any wait for a turn.
func (s *Server) countRun(space protocol.Space, verdict protocol.Verdict, took time.Duration) {
	s.metrics.GetOrCreateCounter(fmt.Sprintf(`stride_runs_total{space=%q,verdict=%q}`, space, verdict)).Inc()
	s.metrics.GetOrCreatePrometheusHistogramExt(fmt.Sprintf(`stride_run_seconds{space=%q}`, space), latencyBuckets()).Update(took.Seconds())
}

func (s *Server) writeGauges(ctx context.Context, w io.Writer) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	queue, err := s.store.QueueDepth(ctx)
	gauge(w, "stride_database_up", oneIf(err == nil))
	if err == nil {
		gauges(w, "stride_markings", "state", queue.ByState)
		gauge(w, "stride_oldest_submission_seconds", queue.Oldest.Seconds())
	}
	gauge(w, "stride_draining", oneIf(s.draining.Err() != nil))
	gauge(w, "stride_runs_in_flight", s.runs.Load())
	gauge(w, "stride_open_notebooks", s.notebooks.Len())
	fleet := s.fleet.Status()
	workers, waiting := map[string]int{}, map[string]int{}
	for _, lane := range fleet.Queues {
		workers[lane.Name], waiting[lane.Name] = lane.Workers, lane.Waiting
	}
	gauge(w, "stride_broker_up", oneIf(fleet.Connected))
	gauges(w, "stride_workers", "queue", workers)
	gauges(w, "stride_waiting_for_workers", "queue", waiting)
}

func gauge[N int | int64 | float64](w io.Writer, name string, value N) {
	metrics.WriteGaugeFloat64(w, name, float64(value))
}

func gauges[K ~string](w io.Writer, name, label string, values map[K]int) {
	metrics.WriteMetadataIfNeeded(w, name, "gauge")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(w, "%s{%s=%q} %d\n", name, label, key, values[key])
	}
}

func oneIf(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

// serveMetrics answers on a listener of its own, which the proxy does not pass to the public, until ctx ends.
func (s *Server) serveMetrics(ctx context.Context) {
	if s.metricsListener == nil {
		return
	}
	metrics.ExposeMetadata(true)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(fiber.HeaderContentType, "text/plain; version=0.0.4; charset=utf-8")
		s.metrics.WritePrometheus(w)
		s.writeGauges(r.Context(), w)
		metrics.WriteProcMetrics(w)
	})
	server := &http.Server{Handler: routes, ReadTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(s.metricsListener); !errors.Is(err, http.ErrServerClosed) {
		s.config.Log.Error("serving metrics", "error", err)
	}
}
