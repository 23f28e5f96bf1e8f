package sandbox

// An isolation is what keeps a child from the machine's files. Seccomp does the rest under each.
type isolation int

const (
	byLandlock isolation = iota
	byNamespaces
	// byContainer leaves a runner its image's files. A keeper settles for it where the engine denies Landlock.
	byContainer
)

// Isolation says in a few words what confines runners and the C compiler here.
func (s *Sandbox) Isolation() string {
	local := map[isolation]string{byLandlock: "Landlock and seccomp", byNamespaces: "namespaces and seccomp"}[s.isolation]
	switch {
	case s.config.Kind == Unconfined:
		return "nothing"
	case s.config.Kind != Container:
		return local
	case s.libraries.compiler == nil:
		return "containers"
	default:
		return "containers, and the C compiler by " + local
	}
}
