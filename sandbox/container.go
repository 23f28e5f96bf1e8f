package sandbox

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"stride/runtime/protocol"
)

// A keeperLine is the supervisor's connection to a keeper. It takes the
// runner's commands as an io.WriteCloser, and is the runner's gauge.
type keeperLine struct {
	connection types.HijackedResponse
	writing    sync.Mutex

	greeting chan string   // has the keeper's protocolShape
	answered chan struct{} // has a token when orderFinish has been answered
	exited   chan struct{}
	end      death // set before exited is closed

	mu     sync.Mutex
	latest reading
}

// start runs a runner in a new container, and waits until it has started.
func (e *engine) start(life context.Context, spec spec) (link, error) {
	// Were this cut short with life, the engine might make a container that nobody knows of.
	ctx, cancel := context.WithTimeout(context.Background(), engineTime)
	defer cancel()
	config, host, err := e.blueprint(spec)
	if err != nil {
		return link{}, err
	}
	created, err := e.client.ContainerCreate(ctx, config, host, nil, nil, runnerName+"-"+strings.ToLower(rand.Text()[:12]))
	if errdefs.IsNotFound(err) {
		return link{}, e.imageError(spec.card.space, "is missing")
	} else if err != nil {
		return link{}, err
	}
	keeper, reports, err := e.attach(ctx, created.ID)
	if err != nil {
		e.remove(created.ID)
		return link{}, err
	}
	dispose := func() {
		keeper.connection.Close()
		discard(reports)
		e.remove(created.ID)
	}
	if err = e.client.ContainerStart(ctx, created.ID, container.StartOptions{}); err == nil {
		err = e.awaitGreeting(ctx, keeper, spec)
	}
	if err != nil {
		dispose()
		return link{}, err
	}
	e.background(func() {
		<-life.Done()
		discard(keeper)
		select {
		case <-keeper.exited:
		case <-time.After(killTime + stopGrace): // whoever waits has given up by now
		}
		dispose()
	})
	return link{commands: keeper, reports: reports, memory: keeper, pause: keeper.pause, exited: keeper.exited, death: func() death { return keeper.end }}, nil
}

// attach makes two connections, so that reports which nobody is reading cannot hold up the keeper's notes.
func (e *engine) attach(ctx context.Context, id string) (*keeperLine, io.ReadCloser, error) {
	control, err := e.client.ContainerAttach(ctx, id, container.AttachOptions{Stream: true, Stdin: true, Stderr: true})
	if err != nil {
		return nil, nil, err
	}
	output, err := e.client.ContainerAttach(ctx, id, container.AttachOptions{Stream: true, Stdout: true})
	if err != nil {
		control.Close()
		return nil, nil, err
	}
	keeper := &keeperLine{connection: control, greeting: make(chan string, 1), answered: make(chan struct{}, 1), exited: make(chan struct{})}
	go keeper.listen(unframe(control))
	return keeper, unframe(output), nil
}

// unframe gives the bytes of an attached stream, without the engine's headers.
func unframe(attached types.HijackedResponse) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		_, err := stdcopy.StdCopy(writer, writer, attached.Reader)
		writer.CloseWithError(err)
	}()
	return unframed{reader, attached}
}

type unframed struct {
	*io.PipeReader
	attached types.HijackedResponse
}

func (u unframed) Close() error {
	u.attached.Close()
	return u.PipeReader.Close()
}

func (e *engine) awaitGreeting(ctx context.Context, keeper *keeperLine, spec spec) error {
	select {
	case shape, greeted := <-keeper.greeting:
		if !greeted {
			complaint, _, _ := strings.Cut(keeper.end.Stderr, "\n")
			return e.imageError(spec.card.space, fmt.Sprintf("cannot start a runner (%s)", complaint))
		}
		if shape != protocolShape() {
			return e.imageError(spec.card.space, "holds another version of Stride")
		}
		return nil
	case <-ctx.Done():
		return errors.New("the container did not answer")
	}
}

// listen takes the keeper's notes until the runner is dead.
func (k *keeperLine) listen(notes io.ReadCloser) {
	defer close(k.greeting)
	defer close(k.exited)
	var complaints headBuffer
	lines := bufio.NewScanner(notes)
	lines.Buffer(nil, protocol.MaxMessageBytes)
	for greeted := false; lines.Scan(); {
		var n note
		if json.Unmarshal(lines.Bytes(), &n) != nil {
			fmt.Fprintln(&complaints, lines.Text())
			continue
		}
		if n.Reading != nil {
			k.mu.Lock()
			k.latest = *n.Reading
			k.mu.Unlock()
		}
		switch {
		case n.Protocol != "" && !greeted:
			greeted = true
			k.greeting <- n.Protocol
		case n.Asked:
			select {
			case k.answered <- struct{}{}:
			default:
			}
		case n.Death != nil:
			k.end = *n.Death
			go func() { _, _ = io.Copy(io.Discard, notes) }() // until the connection is closed
			return
		}
	}
	k.end = death{Status: "its container ended", Stderr: complaints.String()}
}

// Write sends whole lines to the keeper.
func (k *keeperLine) Write(lines []byte) (int, error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	if err := k.connection.Conn.SetWriteDeadline(time.Now().Add(killTime)); err != nil {
		return 0, err
	}
	return k.connection.Conn.Write(lines)
}

// Close ends the keeper's input, which has it kill the runner. Its last note can still arrive.
func (k *keeperLine) Close() error { return k.connection.CloseWrite() }

func (k *keeperLine) begin(resetPeak bool) {
	order := orderWatch
	if resetPeak {
		order = orderWatchAnew
	}
	_, _ = io.WriteString(k, order) // the job then fails in the same way
}

func (k *keeperLine) pause(paused bool) {
	order := orderResume
	if paused {
		order = orderPause
	}
	_, _ = io.WriteString(k, order) // as in begin
}

func (k *keeperLine) used() int64 {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.latest.Used
}

func (k *keeperLine) finish() reading {
	if _, err := io.WriteString(k, orderFinish); err == nil {
		select {
		case <-k.answered:
		case <-k.exited:
		case <-time.After(killTime):
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.latest
}
