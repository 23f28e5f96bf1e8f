package sandbox

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"time"

	"stride/runtime/protocol"
)

// The keeper is a container's first process. It starts the runner just as the
// process sandbox does, and is the supervisor's eyes there: it decides nothing.
//
// Its standard input has the runner's commands, with its own orders between
// them. Its standard output has the runner's reports, and its standard error
// its own notes. When its input ends, as it does if the supervisor dies, it
// kills the runner and exits, and the engine removes the container.
const keeperName = "stride-keeper"

// The orders, each a line that no command can be.
const (
	orderWatch     = "watch\n"
	orderWatchAnew = "watch anew\n" // and reset the peak
	orderFinish    = "finish\n"
	orderPause     = "pause\n"
	orderResume    = "resume\n"
)

// keeperBrief is the keeper's argument.
type keeperBrief struct {
	Space protocol.Space
	Probe bool
}

// A note is a line from the keeper.
type note struct {
	// Protocol is in the first note, which says that the runner has started.
	Protocol string   `json:",omitempty"`
	Reading  *reading `json:",omitempty"`
	// Asked says that the reading answers orderFinish.
	Asked bool   `json:",omitempty"`
	Death *death `json:",omitempty"`
}

// readingStep is the change in memory that is worth a note. Each wakes the engine, which would disturb timings.
const readingStep = 1 << 20

func keep(argument string) error {
	var brief keeperBrief
	if err := json.Unmarshal([]byte(argument), &brief); err != nil {
		return err
	}
	if err := hideFromChildren(); err != nil {
		return err
	}
	if brief.Probe {
		if err := writeFindings(os.Stdout, findings{Protections: containerTrials()}); err != nil {
			return err
		}
	}
	ctx, kill := context.WithCancel(context.Background())
	defer kill()
	runner, err := startLocal(ctx, keepersIsolation(), spec{card: card{space: brief.Space}, probe: brief.Probe})
	if err != nil {
		return err
	}
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		defer kill()
		_, _ = io.Copy(os.Stdout, runner.reports)
	}()
	orders := make(chan string)
	go func() {
		defer kill()
		relayCommands(os.Stdin, runner.commands, orders)
	}()
	err = takeOrders(orders, runner, json.NewEncoder(os.Stderr))
	kill()
	<-relayed
	return err
}

// relayCommands sorts the lines of in, until it ends or the runner has stopped reading.
func relayCommands(in io.Reader, runner io.Writer, orders chan<- string) {
	commands := make(chan string, maxUnreadCommands)
	defer close(commands)
	go func() {
		for command := range commands {
			_, _ = io.WriteString(runner, command) // fails only if the runner is dead
		}
	}()
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		if !strings.HasPrefix(line, "{") {
			orders <- line
			continue
		}
		select {
		case commands <- line:
		default:
			return
		}
	}
}

// takeOrders reads the runner's memory while a job runs, until the runner is dead.
func takeOrders(orders <-chan string, runner link, notes *json.Encoder) error {
	ticker := time.NewTicker(watchInterval)
	ticker.Stop()
	var told reading
	err := notes.Encode(note{Protocol: protocolShape()})
	for err == nil {
		select {
		case order := <-orders:
			switch order {
			case orderPause, orderResume:
				runner.pause(order == orderPause)
			case orderFinish:
				ticker.Stop()
				told = runner.memory.finish()
				err = notes.Encode(note{Reading: &told, Asked: true})
			default:
				runner.memory.begin(order == orderWatchAnew)
				ticker.Reset(watchInterval)
			}
		case <-ticker.C:
			if used := runner.memory.used(); max(used-told.Used, told.Used-used) >= readingStep {
				told.Used = used
				err = notes.Encode(note{Reading: &told})
			}
		case <-runner.exited:
			last, end := runner.memory.finish(), runner.death()
			end.OutOfMemory = cgroupHasKilled()
			return notes.Encode(note{Reading: &last, Death: &end})
		}
	}
	return err
}

// cgroupHasKilled says whether the kernel has killed a process of this container for want of memory.
func cgroupHasKilled() bool {
	cgroup := machine{root: os.DirFS("/sys/fs/cgroup")}
	for _, path := range []string{"memory.events", "memory/memory.oom_control"} { // versions 2 and 1
		if count := cgroup.fields(path, " ")["oom_kill"]; count != "" {
			return count != "0"
		}
	}
	return false
}

// protocolShape digests the fields of every message. An image from another
// version of Stride would drop those that it does not know, without a word.
func protocolShape() string {
	digest := sha256.New()
	seen := map[reflect.Type]bool{}
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		fmt.Fprint(digest, t.Kind())
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			describe(t.Elem())
		case reflect.Struct:
			if !seen[t] {
				seen[t] = true
				for field := range t.Fields() {
					fmt.Fprint(digest, field.Name, field.Tag)
					describe(field.Type)
				}
			}
		}
	}
	describe(reflect.TypeFor[protocol.Command]())
	describe(reflect.TypeFor[protocol.Report]())
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}
