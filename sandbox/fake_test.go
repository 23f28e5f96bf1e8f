//go:build linux

package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"stride/runtime/protocol"
)

func TestMain(m *testing.M) {
	ServeIfChild(serveFake)
	status := m.Run()
	removeTestImage()
	os.Exit(status)
}

// fake is a runner that does what the real engine never would. A job's file
// name picks the act, and its source is the act's argument.
type fake struct {
	raw       io.Writer
	sender    *protocol.Sender[protocol.Report]
	stops     chan protocol.Stop
	libraries chan protocol.Library
	jobsRun   int
	held      [][]byte
}

func serveFake(in io.Reader, out io.Writer) error {
	f := &fake{raw: out, sender: protocol.NewSender[protocol.Report](out), libraries: make(chan protocol.Library, 16)}
	var stops chan protocol.Stop
	jobs := make(chan func(), 1)
	go func() {
		for job := range jobs {
			job()
		}
	}()
	for receiver := protocol.NewReceiver[protocol.Command](in); ; {
		command, err := receiver.Receive()
		switch {
		case err != nil:
			return err
		case command.Job != nil:
			own := make(chan protocol.Stop, 1)
			stops = own
			jobs <- func() {
				f.stops = own
				f.jobsRun++
				result := f.act(*command.Job)
				f.send(protocol.Report{Result: &result})
			}
		case command.Stop != nil:
			stops <- *command.Stop
		case command.Library != nil:
			f.libraries <- *command.Library
		}
	}
}

func (f *fake) send(report protocol.Report) { must(f.sender.Send(report)) }

func (f *fake) print(values ...any) {
	f.send(protocol.Report{Output: &protocol.Output{Data: fmt.Append(nil, values...)}})
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

const stoppedLine = 7

// repeat does a step until it is told to stop, and answers as the engine does.
func (f *fake) repeat(step func()) protocol.Result {
	for {
		select {
		case stop := <-f.stops:
			position := protocol.Position{File: "a.go", Line: stoppedLine, Column: 1}
			return protocol.Result{Verdict: stop.Verdict, Diagnostics: []protocol.Diagnostic{{Position: position, Message: stop.Message}}}
		default:
			step()
		}
	}
}

func nap() { time.Sleep(time.Millisecond) }

func touched(size int) []byte {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_POPULATE)
	must(err)
	return memory
}

// hoardCeiling keeps a test of a broken limit from taking the machine's memory.
const hoardCeiling = 1 << 30

func (f *fake) act(job protocol.Job) protocol.Result {
	argument := string(job.File.Source)
	hoarded := 0
	hoard := func(take func(size int)) func() {
		return func() {
			if hoarded += 2 << 20; hoarded < hoardCeiling {
				take(2 << 20)
			}
			nap()
		}
	}
	switch job.File.Name {
	case "print":
		f.print(argument)
	case "count":
		f.print(f.jobsRun)
	case "memory limit":
		f.print(job.MemoryLimit)
	case "grants":
		f.print(job.AllowNative, " ", job.DeviceMemoryLimit)
	case "getenv":
		f.print(os.Getenv(argument))
	case selfTestName:
		f.print(selfTestAnswer)
	case "fault":
		return protocol.Result{Verdict: protocol.Panicked, Device: &protocol.Device{Lost: true}}
	case "unavailable":
		return failure(protocol.Unavailable, argument)
	case "try":
		name, target, _ := strings.Cut(argument, " ")
		f.print(attempts()[name](target))
	case "wait":
		f.print("waiting")
		return f.repeat(nap)
	case "deaf":
		f.print("waiting")
		time.Sleep(time.Minute)
	case "claim success":
		f.repeat(nap)
	case "flood output":
		return f.repeat(func() { f.print(strings.Repeat("x", 1000)) })
	case "flood nothing":
		return f.repeat(func() { f.print() })
	case "flood displays":
		return f.repeat(func() { f.send(protocol.Report{Display: &protocol.Display{Text: "x"}}) })
	case "flood events":
		return f.repeat(func() { f.send(protocol.Report{Event: &protocol.Event{Kind: protocol.Fence}}) })
	case "flood records":
		return f.repeat(func() { f.send(protocol.Report{Record: &protocol.Record{Case: "x"}}) })
	case "hoard":
		return f.repeat(hoard(func(size int) { touched(size) }))
	case "hoard deaf":
		f.stops = nil
		return f.repeat(hoard(func(size int) { touched(size) }))
	case "hoard files":
		return f.repeat(hoard(func(size int) { memoryFile(make([]byte, size)) }))
	case "grow":
		mebibytes, err := strconv.Atoi(argument)
		must(err)
		for range mebibytes / 2 {
			touched(2 << 20)
			nap()
		}
	case "tick":
		return f.repeat(func() { f.print("."); time.Sleep(10 * time.Millisecond) })
	case "owner":
		f.print(job.Owner)
	case "touch 512 MiB":
		touched(512 << 20)
	case "hoard unseen":
		// The pages of a file that is mapped and closed are in nobody's resident set.
		return f.repeat(hoard(func(size int) {
			file, err := os.Open(memoryFile(make([]byte, size)))
			must(err)
			_, err = unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_PRIVATE)
			must(errors.Join(err, file.Close(), unix.Close(descriptorOf(file.Name()))))
		}))
	case "touch 64 MiB":
		must(unix.Munmap(touched(64 << 20)))
	case "exhaust the heap":
		f.held = append(f.held, make([]byte, 1<<47))
	case "recurse":
		debug.SetMaxStack(1 << 20)
		f.print(recurse(0))
	case "crash":
		panic("a secret of the engine")
	case "leave":
		os.Exit(0)
	case "say":
		_, err := io.WriteString(f.raw, argument)
		must(err)
		time.Sleep(time.Minute)
	case "say too much":
		_, _ = f.raw.Write(make([]byte, protocol.MaxMessageBytes+1)) // the supervisor hangs up
		time.Sleep(time.Minute)
	case "compile":
		f.compileAndCall(strings.Split(argument, "\f"))
	case "compile and leave":
		f.send(protocol.Report{Compile: &protocol.Compile{ID: 9, Source: argument}})
	case "collect":
		f.print((<-f.libraries).ID)
	}
	return protocol.Result{Verdict: protocol.OK}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

func memoryFile(content []byte) string {
	fd, err := unix.MemfdCreate("test", unix.MFD_CLOEXEC)
	must(err)
	_, err = unix.Write(fd, content)
	must(err)
	return fmt.Sprint("/proc/self/fd/", fd)
}

func descriptorOf(path string) int {
	fd, err := strconv.Atoi(filepath.Base(path))
	must(err)
	return fd
}

// compileAndCall asks for all the libraries at once, and prints what f(2) gives in each.
func (f *fake) compileAndCall(sources []string) {
	for id, source := range sources {
		f.send(protocol.Report{Compile: &protocol.Compile{ID: id, Source: source}})
	}
	_, err := purego.Dlopen("libm.so.6", purego.RTLD_NOW|purego.RTLD_GLOBAL)
	must(err)
	answers := make([]string, len(sources))
	for range sources {
		switch library := <-f.libraries; {
		case library.NoCompiler:
			answers[library.ID] = "no compiler"
		case library.Failure != "":
			answers[library.ID] = "failure: " + library.Failure
		default:
			handle, err := purego.Dlopen(memoryFile(library.Object), purego.RTLD_NOW)
			must(err)
			var function func(float64) float64
			purego.RegisterLibFunc(&function, handle, "f")
			answers[library.ID] = fmt.Sprint(function(2))
		}
	}
	f.print(strings.Join(answers, " "))
}
