// Package broker starts, reaches and guards the NATS server through which servers and workers talk.
//
// Whoever connects proves an NKey, whose Role bounds the subjects that it may use. The broker proves
// a self-signed certificate, which each credential pins, so no authority or host name is involved.
// A Folder holds that certificate and the public halves of the credentials. The embedded broker
// reads it as it goes; an external one is given the same as a configuration file.
package broker

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

const (
	// patience bounds a start or a handshake, on a machine that may be very busy.
	patience = 30 * time.Second
	// queueBytes is JetStream's memory. A request in the queue holds no more than an address.
	queueBytes = 256 << 20
)

// Broker is a NATS server in this process.
type Broker struct {
	server *server.Server
	guard  *guard
	closed chan struct{}
}

// Embed starts a broker, which the caller must Close. If listen is empty, only this process can reach it.
func Embed(folder Folder, listen string, log *slog.Logger) (*Broker, error) {
	own, err := nkeys.CreateUser()
	if err != nil {
		return nil, err
	}
	b := &Broker{guard: &guard{folder: folder, own: own, log: log}, closed: make(chan struct{})}
	options := &server.Options{
		DontListen: listen == "", NoSigs: true,
		JetStream: true, StoreDir: string(folder), JetStreamMaxMemory: queueBytes, JetStreamMaxStore: 1,
		CustomClientAuthentication: b.guard, AlwaysEnableNonce: true, AuthTimeout: patience.Seconds(), TLSTimeout: patience.Seconds(),
	}
	if listen != "" {
		if err := listenOn(options, folder, listen); err != nil {
			return nil, err
		}
	}
	if b.server, err = server.NewServer(options); err != nil {
		return nil, fmt.Errorf("starting the broker: %w", err)
	}
	logger := logger{log, make(chan error, 1)}
	b.server.SetLogger(logger, false, false)
	b.server.Start()
	select {
	case err = <-logger.fatal:
	default:
		if !b.server.ReadyForConnections(patience) {
			err = errors.New("it did not become ready")
		}
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("starting the broker: %w", err)
	}
	if listen != "" {
		go b.guard.watch(b.server, b.closed)
	}
	return b, nil
}

func listenOn(options *server.Options, folder Folder, address string) error {
	host, port, err := net.SplitHostPort(address)
	number, notNumber := strconv.ParseUint(port, 10, 16)
	if err != nil || notNumber != nil {
		return fmt.Errorf("give the address for workers as HOST:PORT, such as 0.0.0.0:4222, not as %q", address)
	}
	if options.Host, options.Port = host, int(number); number == 0 {
		options.Port = server.RANDOM_PORT
	}
	identity, err := folder.identity()
	if err != nil {
		return err
	}
	certificate, err := tls.X509KeyPair(identity, identity)
	options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}
	return err
}

// URL is where workers find the broker. It is empty if they cannot.
func (b *Broker) URL() string {
	if address := b.server.Addr(); address != nil {
		return "tls://" + address.String()
	}
	return ""
}

// Dial connects as a server, without the network.
func (b *Broker) Dial(options ...nats.Option) (*nats.Conn, error) {
	public, err := b.guard.own.PublicKey()
	if err != nil {
		return nil, err
	}
	return nats.Connect("", append(manners(), append(options, nats.InProcessServer(b.server), nats.Nkey(public, b.guard.own.Sign))...)...)
}

// Close ends every connection.
func (b *Broker) Close() {
	close(b.closed)
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// logger passes on what an operator should see, and keeps NATS from ending the process.
type logger struct {
	log   *slog.Logger
	fatal chan error
}

func (logger) Noticef(string, ...any) {}
func (logger) Debugf(string, ...any)  {}
func (logger) Tracef(string, ...any)  {}

func (l logger) Warnf(format string, args ...any) {
	l.log.Warn("the broker warns", "message", fmt.Sprintf(format, args...))
}

func (l logger) Errorf(format string, args ...any) { l.Warnf(format, args...) }

func (l logger) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Errorf(format, args...):
	default:
	}
}
