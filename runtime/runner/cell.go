package runner

import (
	"errors"

	"stride/runtime/protocol"
)

func (r *runner) cell(*protocol.Job) protocol.Result { return failed(errors.ErrUnsupported) }

func (r *runner) editor(*protocol.Job) protocol.Result { return failed(errors.ErrUnsupported) }
