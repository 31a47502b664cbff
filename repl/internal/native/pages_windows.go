package native

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapCode returns pages that hold text, and that were made executable only once they were no longer writable.
func mapCode(text []byte) ([]byte, error) {
	size := uintptr(len(text))
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, fmt.Errorf("the system has no memory for machine code (%w)", err)
	}
	pages := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
	copy(pages, text)
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, new(uint32)); err != nil {
		unmapCode(pages)
		return nil, fmt.Errorf("the system does not allow machine code to be made (%w)", err)
	}
	return pages, nil
}

func unmapCode(pages []byte) {
	// it fails only for others' pages
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE)
}
