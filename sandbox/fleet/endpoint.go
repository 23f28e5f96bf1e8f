package fleet

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// Time is counted in beats, so that a process that was suspended does not find that all its peers have died.
	beatEvery   = time.Second
	silentBeats = 15
	idLength    = 16
)

func newID() string { return rand.Text()[:idLength] }

type frameKind byte

const (
	// acceptance opens a link, from the worker's side. It holds a description.
	acceptance frameKind = iota
	part
	lastPart
	// credit gives back so many bytes of the window.
	credit
	ending
	// expiry says that a link's idle runner has died.
	expiry
	// beats has the number of frames sent on each link with one peer.
	beats
	// greeting is a server's reply to a worker's status.
	greeting
)

// A frame is one NATS message. Its reply subject is its sender's address.
type frame struct {
	kind   frameKind
	link   string
	number uint64
	data   []byte
}

const headerBytes = 1 + idLength + 8

func (f frame) encode() []byte {
	encoded := make([]byte, headerBytes, headerBytes+len(f.data))
	encoded[0] = byte(f.kind)
	copy(encoded[1:], f.link)
	binary.BigEndian.PutUint64(encoded[1+idLength:], f.number)
	return append(encoded, f.data...)
}

func decodeFrame(data []byte) frame {
	return frame{frameKind(data[0]), string(data[1 : 1+idLength]), binary.BigEndian.Uint64(data[1+idLength:]), data[headerBytes:]}
}

// dialer connects to a broker.
type dialer func(...nats.Option) (*nats.Conn, error)

// An endpoint is a server's or a worker's connection, with the links that share it.
type endpoint struct {
	conn    *nats.Conn
	address string
	// hungUp is closed when the connection has been given up.
	hungUp chan struct{}

	mu    sync.Mutex
	links map[string]*link
}

func connect(dial dialer, prefix string, log *slog.Logger) (*endpoint, error) {
	e := &endpoint{address: prefix + "." + newID(), hungUp: make(chan struct{}), links: map[string]*link{}}
	var err error
	e.conn, err = dial(
		nats.CustomInboxPrefix(e.address+".inbox"),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost the broker", "error", err)
			}
			e.each(func(l *link) { l.drop(errBrokerAway) })
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("reached the broker") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Error("the broker objects", "error", err) }),
		nats.ClosedHandler(func(*nats.Conn) { close(e.hungUp) }),
	)
	return e, err
}

// listen passes each acceptance and greeting to meet, which must not block, and says whether the frame was wanted.
func (e *endpoint) listen(meet func(f frame, peer string) bool) error {
	subscription, err := e.conn.Subscribe(e.address, func(message *nats.Msg) {
		if message.Header.Get("Status") == "503" { // nobody has the address to which we wrote
			e.lose(message.Header.Get("Nats-Subject"))
		} else if len(message.Data) >= headerBytes && message.Reply != "" {
			e.route(decodeFrame(message.Data), message.Reply, meet)
		}
	})
	if err != nil {
		return err
	}
	return subscription.SetPendingLimits(-1, -1) // the windows are the limit
}

func (e *endpoint) route(f frame, peer string, meet func(frame, string) bool) {
	switch l := e.find(f.link, peer); {
	case f.kind == beats:
		var sent map[string]uint64
		_ = json.Unmarshal(f.data, &sent) // a beat that cannot be read is not heard
		for id, count := range sent {
			if l := e.find(id, peer); l != nil {
				l.hear(count)
			} else {
				e.disown(id, peer)
			}
		}
	case f.kind == acceptance || f.kind == greeting:
		if !meet(f, peer) {
			e.disown(f.link, peer)
		}
	case f.kind == ending && l != nil:
		l.drop(errors.New(string(f.data)))
	case f.kind == expiry && l != nil:
		l.expired.Store(true)
	case l != nil:
		l.arrive(f)
	case f.kind != ending:
		e.disown(f.link, peer)
	}
}

func (e *endpoint) disown(id, peer string) {
	_ = e.publish(peer, frame{kind: ending, link: id, data: []byte("the connection was interrupted")}) // its next beat will ask again
}

func (e *endpoint) publish(peer string, f frame) error {
	return e.conn.PublishRequest(peer, e.address, f.encode())
}

// open returns nil if there is such a link already.
func (e *endpoint) open(id, peer string) *link {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.links[id] != nil {
		return nil
	}
	e.links[id] = newLink(e, id, peer)
	return e.links[id]
}

func (e *endpoint) find(id, peer string) *link {
	e.mu.Lock()
	defer e.mu.Unlock()
	if l := e.links[id]; l != nil && l.peer == peer {
		return l
	}
	return nil
}

func (e *endpoint) forget(l *link) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.links[l.id] == l {
		delete(e.links, l.id)
	}
}

func (e *endpoint) each(act func(*link)) {
	e.mu.Lock()
	links := slices.Collect(maps.Values(e.links))
	e.mu.Unlock()
	for _, l := range links {
		act(l)
	}
}

func (e *endpoint) lose(peer string) {
	e.each(func(l *link) {
		if l.peer == peer {
			l.drop(errSilent)
		}
	})
}

// beat sends each peer one message for all the links with it, and ends those that have fallen silent.
func (e *endpoint) beat() {
	counts := map[string]map[string]uint64{}
	e.each(func(l *link) {
		sent, silent := l.beat()
		if silent {
			l.close(errSilent)
			return
		} else if counts[l.peer] == nil {
			counts[l.peer] = map[string]uint64{}
		}
		counts[l.peer][l.id] = sent
	})
	for peer, sent := range counts {
		_ = e.publish(peer, frame{kind: beats, data: encode(sent)}) // losing the broker ends the links anyway
	}
}

// close tells every peer why, before it hangs up.
func (e *endpoint) close(cause error) {
	e.each(func(l *link) { l.close(cause) })
	if e.conn.IsConnected() {
		_ = e.conn.FlushTimeout(2 * time.Second) // or else the peers will notice by themselves
	}
	e.conn.Close()
}

// encode is for values that are strings and integers throughout, and so cannot fail.
func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
