//go:build linux

// Package postgres gives tests a real PostgreSQL, which listens only on a Unix socket in a folder of its own.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"stride/internal/need"
)

// nobody runs the cluster when the tests are root's, which PostgreSQL refuses to be.
const nobody = 65534

// Cluster is one server. Kill, Restart and Remove must not be called at the same time.
type Cluster struct {
	programs, dir string
	settings      []string
	databases     atomic.Int32

	process *os.Process
	ended   chan struct{}
}

// Start starts a cluster that ends with the test. Settings are as "name=value".
func Start(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	c, err := create(programs(t), settings)
	must(t, err)
	t.Cleanup(c.Remove)
	return c
}

// Shared is a cluster that starts when it is first used, for tests that do not kill it. Call Remove from TestMain.
type Shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// NewDatabase returns the URL of an empty database.
func (s *Shared) NewDatabase(t testing.TB) string {
	t.Helper()
	programs := programs(t)
	s.once.Do(func() { s.cluster, s.err = create(programs, []string{"fsync=off"}) })
	must(t, s.err)
	return s.cluster.NewDatabase(t)
}

// Remove ends the cluster, if it was started.
func (s *Shared) Remove() {
	if s.cluster != nil {
		s.cluster.Remove()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// programs finds the folder in which Debian keeps the server, off the PATH.
func programs(t testing.TB) string {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); found != nil {
		return filepath.Dir(found[len(found)-1])
	}
	return filepath.Dir(need.Program(t, "initdb"))
}

func create(programs string, settings []string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "postgres")
	if err == nil && os.Getuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	if err != nil {
		return nil, err
	}
	c := &Cluster{programs: programs, dir: dir, settings: settings}
	// As at most sites, the locale does not sort or fold text as SQLite does.
	output, err := c.command("initdb", "--pgdata=data", "--username=stride", "--auth=trust", "--no-sync",
		"--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US").CombinedOutput()
	if err != nil {
		err = fmt.Errorf("initdb: %w\n%s", err, output)
	} else if err = c.start(); err == nil {
		return c, nil
	}
	c.Remove()
	return nil, err
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.programs, program), args...)
	command.Dir = c.dir
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Getuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

func (c *Cluster) start() error {
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	args := []string{"-D", "data", "-k", c.dir, "--listen_addresses=", "--shared_buffers=32MB", "--dynamic_shared_memory_type=mmap"}
	for _, setting := range c.settings {
		args = append(args, "--"+setting)
	}
	command, started, ended := c.command("postgres", args...), make(chan error), make(chan struct{})
	command.Stderr = log
	go func() {
		runtime.LockOSThread() // the server gets Pdeathsig when this thread ends
		defer close(ended)
		started <- command.Start()
		_ = command.Wait() // it is only ever killed
	}()
	if err := <-started; err != nil {
		return err
	}
	c.process, c.ended = command.Process, ended
	for deadline := time.After(2 * time.Minute); c.exec("SELECT 1") != nil; {
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-ended:
		case <-deadline:
		}
		text, err := os.ReadFile(log.Name())
		return errors.Join(fmt.Errorf("PostgreSQL did not start:\n%s", text), err)
	}
	return nil
}

func (c *Cluster) url(database string) string {
	return "postgres://stride@/" + database + "?host=" + url.QueryEscape(c.dir)
}

func (c *Cluster) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// NewDatabase returns the URL of an empty database.
func (c *Cluster) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", c.databases.Add(1))
	must(t, c.exec("CREATE DATABASE "+name))
	return c.url(name)
}

// Kill crashes the cluster: its processes quit at once and flush nothing, so that it must recover from its log.
func (c *Cluster) Kill() {
	if c.process != nil {
		_ = c.process.Signal(syscall.SIGQUIT) // it may have ended
		<-c.ended
	}
}

// Restart kills the cluster if it is running, and returns when it takes connections again.
func (c *Cluster) Restart(t testing.TB) {
	t.Helper()
	c.Kill()
	must(t, c.start())
}

// Remove ends the cluster and deletes its files.
func (c *Cluster) Remove() {
	c.Kill()
	_ = os.RemoveAll(c.dir) // it is a temporary folder
}
