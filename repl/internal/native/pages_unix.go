//go:build unix

package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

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
