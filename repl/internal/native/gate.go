//go:build ((linux && (amd64 || arm64)) || (windows && amd64)) && !go1.27

package native

// routines are the addresses of routines in assembly.
var routines = func() (r struct{ gate, relay, receive uintptr }) {
	r.gate, r.relay, r.receive = addresses()
	return r
}()

func addresses() (gate, relay, receive uintptr)

// enter calls code, with t.top as its frame.
func enter(t *Thread, code uintptr)
