package cli_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	nats "github.com/nats-io/nats-server/v2/server"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"stride/cli"
	"stride/internal/need"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	testscript.Main(m, map[string]func(){"stride": func() { os.Exit(cli.Main(os.Args[1:])) }, "nats-server": serveNATS})
}

// serveNATS is the program of that name, which is little more than these calls.
func serveNATS() {
	options, err := nats.ConfigureOptions(flag.NewFlagSet("nats-server", flag.ExitOnError), os.Args[1:], nil, nil, nil)
	if err != nil {
		panic(err)
	}
	broker, err := nats.NewServer(options)
	if err != nil {
		panic(err)
	}
	broker.ConfigureLogger()
	broker.Start()
	broker.WaitForShutdown()
}

func TestScripts(t *testing.T) {
	need.Program(t, "cc")
	_, err := sandbox.New(sandbox.Config{})
	need.NoError(t, err)
	exercises, err := filepath.Abs("../exercises")
	if err != nil {
		t.Fatal(err)
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GOCACHE", string(bytes.TrimSpace(goCache)))
			env.Setenv("YAX", filepath.Join(exercises, "yax"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "resave": resave},
	})
}

// exits STATUS COMMAND... runs a command, which must end with that status and no stack dump.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	if stderr := []byte(ts.ReadFile("stderr")); bytes.Contains(stderr, []byte("goroutine ")) || bytes.Count(stderr, []byte("\n")) > 15 {
		ts.Fatalf("the message is not short")
	}
}

// resave utf8|utf16 FROM TO saves a file as Windows does: with a BOM and CRLF, and no final newline.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	encoding := unicode.UTF8BOM
	if args[0] == "utf16" {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	text := bytes.ReplaceAll(bytes.TrimSpace([]byte(ts.ReadFile(args[1]))), []byte("\n"), []byte("\r\n"))
	saved, err := encoding.NewEncoder().Bytes(text)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), saved, 0o600))
}
