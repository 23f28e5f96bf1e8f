//go:build !linux

package sandbox

import "errors"

func mayUse(string) error            { return errors.ErrUnsupported }
func groupOf(string) (string, error) { return "", errors.ErrUnsupported }
func hideFromChildren() error        { return errors.ErrUnsupported }
func runnerTrials() []Protection     { return nil }
func containerTrials() []Protection  { return nil }
