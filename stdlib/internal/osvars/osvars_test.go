package osvars

import (
	"errors"
	"io"
	"strings"
	"testing"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/os"
)

func TestStreamsAndFiles(t *testing.T) {
	var out strings.Builder
	h, err := host.New(host.Config{Dir: t.TempDir(), Stdin: strings.NewReader("typed"), Stdout: &out})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	variables := Variables(h)
	stdin, stdout := *variables["Stdin"].(**os.File), *variables["Stdout"].(**os.File)

	file, err := os.Create(h, "copy.txt")
	if err != nil {
		t.Fatal(err)
	}
	io.Copy(file, stdin)
	file.Close()
	content, _ := os.ReadFile(h, "copy.txt")
	stdout.Write(content)
	if out.String() != "typed" {
		t.Errorf("got %q", out.String())
	}
	if _, err := file.WriteString("late"); !errors.Is(err, os.ErrClosed) || err.Error() != "write copy.txt: file already closed" {
		t.Errorf("writing a closed file: %v", err)
	}
	if _, err := stdout.Seek(0, io.SeekStart); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("seeking a stream: %v", err)
	}
	missing, err := os.Open(h, "missing")
	if !os.IsNotExist(err) || missing.Close() != os.ErrInvalid {
		t.Errorf("opening a missing file: %v", err)
	}
}
