//go:build linux

package cli_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"stride/internal/postgres"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// process is a program that can be killed and started again. It does not outlive its test.
type process struct {
	t       *testing.T
	dir     string
	env     []string
	args    []string
	log     *os.File
	command *exec.Cmd
}

func (p *process) start() {
	p.command = exec.Command(p.args[0], p.args[1:]...)
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = p.dir, p.env, p.log, p.log
	p.command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(p.t, p.command.Start())
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended
	if _ = p.command.Wait(); p.command.ProcessState.Exited() && !p.t.Failed() {
		p.t.Errorf("%v had ended by itself:\n%s", p.args, p.output())
	}
}

func (p *process) output() string {
	text, err := os.ReadFile(p.log.Name())
	must(p.t, err)
	return string(text)
}

// campus is two servers, two workers, NATS and PostgreSQL, each a process on loopback, with a workshop.
type campus struct {
	t                *testing.T
	ctx              context.Context
	dir              string
	env              []string
	cluster          *postgres.Cluster
	db               *sql.DB
	nats             *process
	servers, workers []*process
	addresses        []string
	class, joinPath  string
}

func freeAddress(t *testing.T) (address, port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, err = net.SplitHostPort(listener.Addr().String())
	must(t, err)
	return listener.Addr().String(), port
}

func startCampus(ctx context.Context, t *testing.T) *campus {
	c := &campus{t: t, ctx: ctx, dir: t.TempDir(), cluster: postgres.Start(t)}
	database := c.cluster.NewDatabase(t)
	c.env = append(os.Environ(), "STRIDE_DATABASE_URL="+database, "XDG_DATA_HOME="+c.dir, "XDG_CACHE_HOME="+c.dir)
	for _, args := range []string{"add server --server --out server.cred", "add workers --out worker.cred", "nats-config --out ."} {
		command := exec.CommandContext(ctx, "stride", strings.Fields("credential "+args)...)
		command.Dir, command.Env, command.Stderr = c.dir, c.env, t.Output()
		must(t, command.Run())
	}
	broker, port := freeAddress(t)
	c.nats = c.start("nats-server -c nats.conf -sd . -a 127.0.0.1 -p " + port)
	for range 2 {
		address, _ := freeAddress(t)
		c.addresses = append(c.addresses, "http://"+address)
		c.servers = append(c.servers, c.start("stride serve --no-worker --credential server.cred --nats tls://"+broker+" --addr "+address))
		c.workers = append(c.workers, c.start("stride worker --credential worker.cred --nats tls://"+broker))
	}
	c.await("the servers", func() bool {
		return strings.Contains(c.servers[0].output(), "token=") && strings.Contains(c.servers[1].output(), "token=")
	})
	var err error
	c.db, err = sql.Open("pgx", database)
	must(t, err)
	c.db.SetMaxIdleConns(0) // a kill would leave them dead
	t.Cleanup(func() { c.db.Close() })

	trainer := c.newBrowser()
	page, _ := trainer.visit(find(t, `(/start\?token=\w+)`, c.servers[0].output()), nil)
	page, at := trainer.visit("/classes", url.Values{"kind": {"workshop"}, "name": {"W"}, "time-zone": {"UTC"}, "csrf": {find(t, `data-csrf="([^"]*)"`, page)}})
	c.class, c.joinPath = strings.TrimSuffix(at, "/live"), find(t, `(/join/[\w-]+)`, page)
	return c
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("nothing like %s in %s", pattern, text)
	}
	return found[1]
}

func (c *campus) start(command string) *process {
	log, err := os.CreateTemp(c.dir, "log")
	must(c.t, err)
	p := &process{t: c.t, dir: c.dir, env: c.env, args: strings.Fields(command), log: log}
	p.start()
	c.t.Cleanup(func() {
		if p.kill(); c.t.Failed() {
			text := p.output()
			c.t.Logf("%s, in %s:\n%s", command, filepath.Base(log.Name()), text[max(0, len(text)-4000):])
		}
		log.Close()
	})
	return p
}

// crash kills something, and starts it again after a while.
func (c *campus) crash(kind string, which int, down time.Duration) {
	victim := map[string]*process{"a worker": c.workers[which], "a server": c.servers[which], "NATS": c.nats}[kind]
	if victim == nil {
		c.cluster.Kill()
		time.Sleep(down)
		c.cluster.Restart(c.t)
		return
	}
	victim.kill()
	time.Sleep(down)
	victim.start()
	if kind == "a server" { // one that finds no database as it starts gives up, for its supervisor to try again
		c.await("a server", func() bool {
			response, err := http.Get(c.addresses[which] + "/readyz")
			return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
		})
	}
}

func (c *campus) await(what string, done func() bool) {
	c.t.Helper()
	for ; !done(); time.Sleep(100 * time.Millisecond) {
		if c.ctx.Err() != nil {
			c.t.Fatalf("still waiting for %s", what)
		}
	}
}

func (c *campus) count(query string) (n int) {
	must(c.t, c.db.QueryRow(query).Scan(&n))
	return n
}

type browser struct {
	*campus
	client *http.Client
	csrf   string
	// repeats counts the requests that got no acknowledgement. Each goes to the other server next.
	repeats, server int
}

func (c *campus) newBrowser() *browser {
	jar, err := cookiejar.New(nil)
	must(c.t, err)
	return &browser{campus: c, client: &http.Client{Jar: jar, Timeout: 30 * time.Second}}
}

func (c *campus) join(name string) *browser {
	b := c.newBrowser()
	page, _ := b.visit(c.joinPath, url.Values{"nickname": {name}})
	b.csrf, b.server = find(c.t, `data-csrf="([^"]*)"`, page), int(name[len(name)-1])%2
	return b
}

// visit gets a page, or posts a form, and says where that led.
func (b *browser) visit(path string, form url.Values) (page, at string) {
	method := http.MethodPost
	if form == nil {
		method = http.MethodGet
	}
	response, body, err := b.request(method, path, "application/x-www-form-urlencoded", []byte(form.Encode()))
	if must(b.t, err); response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s: %s: %s", path, response.Status, body)
	}
	return string(body), response.Request.URL.Path
}

func (b *browser) request(method, path, mediaType string, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(b.ctx, method, b.addresses[b.server]+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", mediaType)
	request.Header.Set("X-CSRF-Token", b.csrf)
	response, err := b.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response, body, err
}

// insist sends JSON to the class until it is acknowledged, as a page does. It returns nil if it never is.
func (b *browser) insist(method, path string, message any) []byte {
	body, _ := json.Marshal(message) // of strings and numbers
	for ; b.ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
		response, reply, err := b.request(method, b.class+path, "application/json", body)
		switch {
		case err != nil || response.StatusCode == http.StatusServiceUnavailable || response.StatusCode == http.StatusTooManyRequests:
			b.repeats, b.server = b.repeats+1, 1-b.server
		case response.StatusCode == http.StatusOK:
			return reply
		default:
			b.t.Errorf("%s %s: %s: %.300s", method, path, response.Status, reply)
			return nil
		}
	}
	return nil
}
