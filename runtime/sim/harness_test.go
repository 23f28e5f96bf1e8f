package sim_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"stride/runtime/protocol"
	"stride/runtime/runner"
)

// outcome is all that a job reported.
type outcome struct {
	protocol.Result
	output string
	events []protocol.Event
}

// session is a runner in this process. Only one may be open at a time.
type session struct {
	commands *protocol.Sender[protocol.Command]
	reports  *protocol.Receiver[protocol.Report]
	close    func()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open() session {
	commandsIn, commandsOut := io.Pipe()
	reportsIn, reportsOut := io.Pipe()
	served := make(chan error)
	go func() { served <- runner.Serve(commandsIn, reportsOut) }()
	return session{protocol.NewSender[protocol.Command](commandsOut), protocol.NewReceiver[protocol.Report](reportsIn), func() {
		must(0, commandsOut.Close())
		must(0, <-served)
	}}
}

func (s session) run(job protocol.Job) (o outcome) {
	job.Space = protocol.Sim
	must(0, s.commands.Send(protocol.Command{Job: &job}))
	for {
		switch report := must(s.reports.Receive()); {
		case report.Output != nil:
			o.output += string(report.Output.Data)
		case report.Display != nil:
			o.output += report.Display.Text
		case report.Event != nil:
			o.events = append(o.events, *report.Event)
		case report.Result != nil:
			o.Result = *report.Result
			return o
		}
	}
}

func run(job protocol.Job) outcome {
	s := open()
	defer s.close()
	return s.run(job)
}

func program(source string) protocol.Job {
	return protocol.Job{Kind: protocol.Program, File: protocol.File{Name: "main.go", Source: []byte(source)}}
}

func fileAt(path string) protocol.Job { return program(string(must(os.ReadFile(path)))) }

// mainOf is a program with this body, whose lines keep their numbers.
func mainOf(body string) protocol.Job {
	imports := `"stride/runtime/par";`
	for _, path := range []string{"fmt", "math", "time", "stride/runtime/fad"} {
		if strings.Contains(body, path[strings.LastIndex(path, "/")+1:]+".") {
			imports += fmt.Sprintf("%q;", path)
		}
	}
	return program(fmt.Sprintf("package main; import (%s); var _ par.Team; func main() { %s\n}", imports, body))
}

// sound runs a job that must have no finding.
func sound(t testing.TB, job protocol.Job) outcome {
	t.Helper()
	o := run(job)
	if o.Verdict != protocol.OK {
		t.Fatalf("%s: %v", o.Verdict, o.Diagnostics)
	}
	return o
}
