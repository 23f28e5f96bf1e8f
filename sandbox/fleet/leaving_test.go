package fleet

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"stride/runtime/protocol"
	"stride/sandbox/broker"
)

func TestADrainFinishesJobsAndTakesNoMore(t *testing.T) {
	y, g := newYard(t), newGate()
	wait, stop := y.start(WorkerConfig{Drain: time.Minute}, scripted{Sandbox: newBox(t), run: g.hold})
	idle, err := y.Open(limits(), protocol.Threads)
	check(t, err)
	expect(t, protocol.OK, idle.Run(t.Context(), cell("x := 1"), nil))
	running := begin(t, y, cell(""), nil)
	<-g.entered
	stop()
	eventually(t, "the idle runner to be handed back", func() bool { return !idle.Alive() })
	later := begin(t, y, cell(""), nil)
	close(g.open)
	expect(t, protocol.OK, <-running)
	check(t, wait())
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), name: "next"})
	if result := expect(t, protocol.OK, <-later); result.Notes[0] != "next" {
		t.Error("the draining worker took a new job")
	}
}

func TestHandingBackIsNoDeath(t *testing.T) {
	y, g := newYard(t), newGate()
	wait, stop := y.start(WorkerConfig{Name: "node7", Drain: time.Millisecond}, scripted{Sandbox: newBox(t), run: g.hold})
	y.awaitWorkers(1)
	client := y.For("student")
	running := begin(t, client, cell(""), nil)
	<-g.entered
	stop()
	check(t, wait())
	message := expect(t, protocol.Internal, <-running).Diagnostics[0].Message
	if !strings.Contains(message, "node7, was lost (it is shutting down)") || y.Died(t.Context(), *client.Loss()) {
		t.Errorf("%s: %+v", message, client.Loss())
	}
}

func TestAnotherBuildIsRefused(t *testing.T) {
	y := newYard(t)
	waiting := begin(t, y, cell(""), nil)
	wait, _ := y.start(WorkerConfig{build: "v0.0.1"}, scripted{Sandbox: newBox(t)})
	eventually(t, "the refusal", func() bool { return len(y.Status().Refused) == 1 })
	if err := wait(); err == nil || !strings.Contains(err.Error(), "this worker v0.0.1") || len(waiting) > 0 {
		t.Errorf("got %v, and %d results", err, len(waiting))
	}
}

func TestRevokingEndsAWorker(t *testing.T) {
	y := newYard(t)
	wait, _ := y.start(WorkerConfig{}, scripted{Sandbox: newBox(t)})
	y.awaitWorkers(1)
	check(t, os.Symlink("nowhere", filepath.Join(string(y.folder), "credentials", "unreadable"))) // as one that root has added would be
	check(t, y.folder.Revoke("workers"))
	y.awaitWorkers(0)
	if err := wait(); err == nil || !strings.Contains(err.Error(), "has been revoked") {
		t.Error(err)
	}
}

// startCluster starts three NATS servers from the configuration that Stride writes.
func startCluster(t *testing.T, folder broker.Folder) (nodes []*server.Server, urls string) {
	t.Chdir(t.TempDir())
	check(t, folder.WriteConfig("."))
	var routes []*url.URL
	var ports []int
	for range 3 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		routes, ports = append(routes, &url.URL{Scheme: "nats", Host: listener.Addr().String()}), append(ports, listener.Addr().(*net.TCPAddr).Port)
		check(t, listener.Close())
	}
	for i, port := range ports {
		options, err := server.ProcessConfigFile("nats.conf")
		check(t, err)
		options.ServerName, options.Host, options.Port, options.StoreDir, options.NoSigs = fmt.Sprint("n", i), "127.0.0.1", server.RANDOM_PORT, t.TempDir(), true
		options.Cluster, options.Routes = server.ClusterOpts{Name: "c", Host: "127.0.0.1", Port: port}, routes
		node, err := server.NewServer(options)
		check(t, err)
		node.Start()
		t.Cleanup(func() { node.Shutdown(); node.WaitForShutdown() })
		if !node.ReadyForConnections(time.Minute) {
			t.Fatal("NATS did not start")
		}
		nodes, urls = append(nodes, node), urls+","+node.ClientURL()
	}
	return nodes, urls[1:]
}

func TestAClusterOutlivesTheNodeOfAWorker(t *testing.T) {
	y, g := &yard{t: t}, newGate()
	folder, workers, servers := newFolder(t)
	nodes, urls := startCluster(t, folder)
	y.open(Config{External: broker.Remote{URL: strings.SplitN(urls, ",", 2)[1], Credential: servers}})
	y.remote = broker.Remote{URL: nodes[0].ClientURL(), Credential: workers}
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), run: g.hold})
	eventually(t, "the worker", func() bool { workers, _ := y.Serving(protocol.Threads); return workers == 1 })
	client := y.For("student")
	running := begin(t, client, cell(""), nil)
	<-g.entered

	nodes[0].Shutdown()
	if expect(t, protocol.Internal, <-running); y.Died(t.Context(), *client.Loss()) {
		t.Error("a worker that only moved to another node was taken for dead")
	}
	close(g.open)
	expect(t, protocol.OK, <-begin(t, y, cell(""), nil))
}
