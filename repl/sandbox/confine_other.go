//go:build !linux

package sandbox

// restrict adds nothing here: the gateway and the memory watch are the confinement.
func restrict(confinement) error { return nil }
