//go:build linux && (amd64 || arm64) && !go1.27

package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// routines are the addresses of routines in assembly.
var routines = func() (r struct{ gate, relay, receive uintptr }) {
	r.gate, r.relay, r.receive = addresses()
	return r
}()

func addresses() (gate, relay, receive uintptr)

// enter calls code, with t.top as its frame.
func enter(t *Thread, code uintptr)

// mapCode returns pages that hold text, and that were made executable only once they were no longer writable.
func mapCode(text []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(text), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("the system has no memory for machine code (%w)", err)
	}
	copy(pages, text)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(pages)
		return nil, fmt.Errorf("the system does not allow machine code to be made (%w)", err)
	}
	return pages, nil
}

func unmapCode(pages []byte) { _ = unix.Munmap(pages) } // it fails only for pages that are not mapped
