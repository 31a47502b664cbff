package sandbox

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	rights "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

const probeCommand = "probe"

func TestMain(m *testing.M) {
	if len(os.Args) == 5 && os.Args[1] == probeCommand {
		probe(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	m.Run()
}

// probe is a worker that bypasses the gateway, and sends the names of what it was refused.
func probe(inside, outside, address string) {
	link := attach()
	if err := confine(confinement{Folders: []string{inside}, Memory: 1 << 30}); err != nil {
		link.send([]string{err.Error()})
		return
	}
	var refused []string
	try := func(what string, err error) {
		if errors.Is(err, fs.ErrPermission) {
			refused = append(refused, what)
		}
	}
	try("write inside", os.WriteFile(filepath.Join(inside, "a"), nil, 0o666))
	try("write outside", os.WriteFile(filepath.Join(outside, "a"), nil, 0o666))
	_, err := os.ReadDir(outside)
	try("read outside", err)
	try("run", exec.Command(os.Args[0], "-test.list=none").Run())
	_, err = net.Dial("tcp", address)
	try("connect", err)
	if os.Getenv("COGPAD_TEST_SECRET") == "" {
		refused = append(refused, "environment")
	}
	link.send(refused)
}

func TestLandlockBacksTheGateway(t *testing.T) {
	if version, err := rights.LandlockGetABIVersion(); err != nil || version < 4 {
		t.Skip("this kernel has no Landlock for files and TCP")
	}
	t.Setenv("COGPAD_TEST_SECRET", "x")
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	process, err := start(1<<30, probeCommand, t.TempDir(), t.TempDir(), server.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer process.wait()
	var refused []string
	process.receive(&refused)
	want := []string{"write outside", "read outside", "run", "connect", "environment"}
	if !slices.Equal(refused, want) {
		t.Errorf("refused %q, want %q", refused, want)
	}
}
