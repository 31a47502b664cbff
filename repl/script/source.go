package script

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest script that is read.
const MaxFileBytes = 16 << 20

// ReadSource returns the text of a script's file, which may be UTF-16 or have a byte order mark.
func ReadSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)),
		MaxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > MaxFileBytes:
		return "", fmt.Errorf("%s is larger than the limit of %d MB for a script; load data with the read package",
			path, MaxFileBytes>>20)
	case slices.Contains(text, 0):
		return "", fmt.Errorf("%s is not a script: it holds zero bytes, which plain text does not", path)
	case !slices.Contains(text, '\n'): // with only CR line ends, an opening comment would swallow the script
		return strings.ReplaceAll(string(text), "\r", "\n"), nil
	}
	return string(text), nil
}
