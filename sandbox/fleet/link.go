package fleet

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"stride/runtime/protocol"
)

const (
	// chunkBytes is well below the payload that NATS allows by default.
	chunkBytes = 64 << 10
	// window bounds what a link has sent and its reader has not taken, so that a slow page slows its own runner and nobody else.
	window = 512 << 10
	// A frame costs this much of the window beyond its data.
	frameCost = 128
	// maxMessageBytes is a runner's largest message, and our own words around it.
	maxMessageBytes = protocol.MaxMessageBytes + 1<<20
)

// Why a link ends. Only errSilent suggests that the other side has died.
var (
	errClosed     = errors.New("it was closed")
	errSilent     = errors.New("it stopped answering")
	errBrokerAway = errors.New("the broker is away")
	errGap        = errors.New("a message went missing")
	errUnreadable = errors.New("a worker and its server could not understand each other")
)

// A link is an ordered stream of messages each way between a server and a worker.
// It does not mend itself: a message that is lost ends it.
type link struct {
	endpoint *endpoint
	id, peer string

	life context.Context // ends with the link, and gives the cause
	end  context.CancelCauseFunc
	// expired says that the worker has reported the runner dead.
	expired atomic.Bool

	sending sync.Mutex // keeps one message's frames together
	taken   int        // of the window, since the last credit; belongs to the one reader

	mu             sync.Mutex
	changed        sync.Cond
	sent, received uint64 // frames
	room           int    // of the window, for sending
	unread         []frame
	unreadBytes    int
	silence        int // beats since the peer last spoke of this link
}

func newLink(e *endpoint, id, peer string) *link {
	l := &link{endpoint: e, id: id, peer: peer, room: window}
	l.changed.L = &l.mu
	l.life, l.end = context.WithCancelCause(context.Background())
	return l
}

func (l *link) err() error { return context.Cause(l.life) }

// drop ends the link without a word.
func (l *link) drop(cause error) {
	l.mu.Lock()
	l.end(cause)
	l.changed.Broadcast()
	l.mu.Unlock()
	l.endpoint.forget(l)
}

// close ends the link, and tells the peer why.
func (l *link) close(cause error) {
	if l.err() == nil {
		_ = l.endpoint.publish(l.peer, frame{kind: ending, link: l.id, data: []byte(cause.Error())}) // or else the beats will tell
	}
	l.drop(cause)
}

// put sends a frame, once there is room for cost.
func (l *link) put(kind frameKind, data []byte, cost int) error {
	l.mu.Lock()
	for l.room < cost && l.err() == nil {
		l.changed.Wait()
	}
	var failure error
	if l.err() == nil {
		l.room, l.sent = l.room-cost, l.sent+1
		failure = l.endpoint.publish(l.peer, frame{kind, l.id, l.sent, data})
	}
	l.mu.Unlock()
	if failure != nil {
		l.drop(errBrokerAway)
	}
	return l.err()
}

// send may be called from any goroutine. It waits while the peer is not reading.
func (l *link) send(message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		l.close(err)
		return err
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	for ; len(data) > chunkBytes; data = data[chunkBytes:] {
		if err := l.put(part, data[:chunkBytes], chunkBytes+frameCost); err != nil {
			return err
		}
	}
	return l.put(lastPart, data, len(data)+frameCost)
}

// arrive takes a frame from the endpoint, and never blocks.
func (l *link) arrive(f frame) {
	l.mu.Lock()
	l.received++
	sound := f.number == l.received && l.unreadBytes <= window
	if sound && f.kind == credit && len(f.data) == 4 {
		l.room += int(binary.BigEndian.Uint32(f.data))
	} else if sound {
		l.unread, l.unreadBytes = append(l.unread, f), l.unreadBytes+len(f.data)+frameCost
	}
	l.changed.Broadcast()
	l.mu.Unlock()
	if !sound {
		l.close(errGap)
	}
}

// receive gives what arrived before the link ended, and then the cause. Only one goroutine may call it at a time.
func (l *link) receive(message any) error {
	var data []byte
	for len(data) <= maxMessageBytes {
		f, err := l.next()
		if err != nil {
			return err
		}
		if data = append(data, f.data...); f.kind == lastPart {
			break
		}
	}
	err := json.Unmarshal(data, message)
	if err != nil {
		err = fmt.Errorf("%w: %w", errUnreadable, err)
		l.close(err)
	}
	return err
}

func (l *link) next() (frame, error) {
	l.mu.Lock()
	for len(l.unread) == 0 && l.err() == nil {
		l.changed.Wait()
	}
	if len(l.unread) == 0 {
		l.mu.Unlock()
		return frame{}, l.err()
	}
	f := l.unread[0]
	l.unread[0] = frame{}
	l.unread, l.unreadBytes = l.unread[1:], l.unreadBytes-len(f.data)-frameCost
	l.mu.Unlock()
	if l.taken += len(f.data) + frameCost; l.taken >= window/4 {
		_ = l.put(credit, binary.BigEndian.AppendUint32(nil, uint32(l.taken)), 0) // a failure ends the link
		l.taken = 0
	}
	return f, nil
}

// beat counts one of our own, and says how many frames have been sent and whether the peer has been silent too long.
func (l *link) beat() (sent uint64, silent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silence++
	return l.sent, l.silence > silentBeats
}

// hear notes the peer's beat, which shows up a loss that no later frame would.
func (l *link) hear(sent uint64) {
	l.mu.Lock()
	l.silence = 0
	missing := sent > l.received
	l.mu.Unlock()
	if missing {
		l.close(errGap)
	}
}
