package server

import (
	"errors"
	"log/slog"
	"net"
	"time"
)

// patientListener waits out a failure to accept, such as a lack of file descriptors. Fiber would stop serving for good.
type patientListener struct {
	net.Listener
	log *slog.Logger
}

func (l patientListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		l.log.Error("accepting a connection", "error", err)
		time.Sleep(200 * time.Millisecond)
	}
}
