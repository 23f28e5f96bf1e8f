//go:build !unix

package sandbox

// pause does nothing: the only local runners here are those of an author's preview.
func (p *process) pause(bool) {}
