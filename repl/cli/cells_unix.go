//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// cellRatio is a character's height over its width, or 0 if the terminal does not say.
func cellRatio(terminal *os.File) float64 {
	size, err := unix.IoctlGetWinsize(int(terminal.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Xpixel == 0 || size.Row == 0 {
		return 0
	}
	return float64(size.Ypixel) / float64(size.Row) * float64(size.Col) / float64(size.Xpixel)
}
